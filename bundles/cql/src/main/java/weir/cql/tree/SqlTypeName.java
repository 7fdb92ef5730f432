package weir.cql.tree;

import java.util.List;
import java.util.Locale;
import weir.api.data.Type;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.syntax.Term;
import weir.cql.grammar.CqlParser;
import weir.cql.text.ScriptSourceText;

/** What the name of a type stands for. A DATE is a TIMESTAMP at its local midnight. */
record SqlTypeName(Type type, boolean date) {
    private static final List<String> SUGGESTED = List.of(
            "BOOLEAN", "BIGINT", "INTEGER", "DOUBLE", "FLOAT", "STRING", "VARCHAR", "TEXT", "TIMESTAMP", "DATE");

    static SqlTypeName of(ScriptSourceText source, CqlParser.TypeContext type) {
        if (!(type.elementType() instanceof CqlParser.PlainTypeContext plain)
                || !type.dimension().isEmpty()) {
            throw source.error(type.start, "there are no nested types");
        }
        return of(source.name(plain.name()));
    }

    private static SqlTypeName of(Name name) {
        Type type = switch (name.text().toUpperCase(Locale.ROOT)) {
            case "BOOLEAN", "BOOL" -> Type.BOOLEAN;
            case "BIGINT", "INT", "INTEGER", "SMALLINT", "TINYINT", "INT2", "INT4", "INT8" -> Type.BIGINT;
            case "DOUBLE", "REAL", "FLOAT", "FLOAT4", "FLOAT8", "DECIMAL", "NUMERIC" -> Type.DOUBLE;
            case "STRING", "VARCHAR", "CHAR", "CHARACTER", "TEXT" -> Type.STRING;
            case "TIMESTAMP", "TIMESTAMPTZ", "TIMESTAMP_LTZ", "DATETIME", "DATE" -> Type.TIMESTAMP;
            default -> throw ScriptException.unknown(name.place(), "type", name.text(), SUGGESTED);
        };
        return new SqlTypeName(type, name.is("DATE"));
    }

    Term cast(Term operand, boolean orNull, Place place) {
        var cast = new Term.Cast(operand, type, orNull, place);
        return date ? Term.Call.of("date", place, cast) : cast;
    }
}
