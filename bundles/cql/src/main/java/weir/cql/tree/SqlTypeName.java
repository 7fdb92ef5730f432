package weir.cql.tree;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.Token;
import weir.api.data.Field;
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
            "BOOLEAN",
            "BIGINT",
            "INTEGER",
            "DOUBLE",
            "FLOAT",
            "DECIMAL",
            "NUMERIC",
            "STRING",
            "VARCHAR",
            "TEXT",
            "BYTES",
            "TIMESTAMP",
            "DATE",
            "INTERVAL");

    private static final Type BARE_DECIMAL = Type.decimal(Type.Decimal.MAX_PRECISION, 18);
    private static final int MOST_DIMENSIONS = 32;

    /** @param asVersion1 whether a DECIMAL is a DOUBLE */
    static SqlTypeName of(ScriptSourceText source, CqlParser.TypeContext type, boolean asVersion1) {
        if (type.elementType() instanceof CqlParser.PlainTypeContext plain
                && type.dimension().isEmpty()) {
            return new SqlTypeName(
                    plain(source, plain, asVersion1), source.name(plain.name()).is("DATE"));
        }
        return new SqlTypeName(part(source, type), false);
    }

    Term cast(Term operand, boolean orNull, Place place) {
        var cast = new Term.Cast(operand, type, orNull, place);
        return date ? Term.Call.of("date", place, cast) : cast;
    }

    private static Type part(ScriptSourceText source, CqlParser.TypeContext type) {
        Type whole;
        if (type.elementType() instanceof CqlParser.ArrayTypeContext array) {
            whole = Type.array(part(source, array.type()));
        } else if (type.elementType() instanceof CqlParser.MapTypeContext map) {
            whole = Type.map(part(source, map.keys), part(source, map.values));
        } else if (type.elementType() instanceof CqlParser.RowTypeContext row) {
            whole = row(source, row);
        } else {
            whole = plain(source, (CqlParser.PlainTypeContext) type.elementType(), false);
        }
        if (type.dimension().size() > MOST_DIMENSIONS) {
            throw source.error(type.dimension(MOST_DIMENSIONS).start, "an array has at most 32 pairs of brackets");
        }
        for (int left = type.dimension().size(); left > 0; left--) {
            whole = Type.array(whole);
        }
        return whole;
    }

    private static Type row(ScriptSourceText source, CqlParser.RowTypeContext row) {
        var fields = new ArrayList<Field>();
        for (var field : row.typedName()) {
            Name name = source.name(field.name());
            if (fields.stream().map(Field::name).anyMatch(name::is)) {
                throw new ScriptException(
                        name.place(), "the field '" + name.text() + "' is declared twice; rename one");
            }
            fields.add(new Field(name.text(), part(source, field.type())));
        }
        return Type.row(fields);
    }

    private static Type plain(ScriptSourceText source, CqlParser.PlainTypeContext plain, boolean asVersion1) {
        Name name = source.name(plain.name());
        return switch (name.text().toUpperCase(Locale.ROOT)) {
            case "BOOLEAN", "BOOL" -> Type.BOOLEAN;
            case "BIGINT", "INT", "INTEGER", "SMALLINT", "TINYINT", "INT2", "INT4", "INT8" -> Type.BIGINT;
            case "DOUBLE", "REAL", "FLOAT", "FLOAT4", "FLOAT8" -> Type.DOUBLE;
            case "DECIMAL", "NUMERIC", "DEC" -> asVersion1 ? Type.DOUBLE : decimal(source, plain);
            case "STRING", "VARCHAR", "CHAR", "CHARACTER", "TEXT" -> Type.STRING;
            case "BYTES", "BYTEA", "BLOB", "BINARY", "VARBINARY" -> Type.BYTES;
            case "TIMESTAMP", "TIMESTAMPTZ", "TIMESTAMP_LTZ", "DATETIME", "DATE" -> Type.TIMESTAMP;
            case "INTERVAL" -> Type.INTERVAL;
            default -> throw ScriptException.unknown(name.place(), "type", name.text(), SUGGESTED);
        };
    }

    private static Type decimal(ScriptSourceText source, CqlParser.PlainTypeContext plain) {
        if (plain.size == null) {
            return BARE_DECIMAL;
        }
        int precision = digits(plain.size);
        int scale = plain.scale == null ? 0 : digits(plain.scale);
        if (precision < 1 || precision > Type.Decimal.MAX_PRECISION) {
            throw source.error(
                    plain.size, "a DECIMAL has from 1 to 38 digits; a DOUBLE holds larger numbers, inexactly");
        }
        if (scale > precision) {
            throw source.error(
                    plain.scale,
                    "from 0 to " + precision
                            + " of these digits can stand after the point; the first number counts all");
        }
        return Type.decimal(precision, scale);
    }

    /** Too many for any type if it is no small whole number. */
    private static int digits(Token number) {
        return number.getText().matches("\\d{1,9}") ? Integer.parseInt(number.getText()) : Integer.MAX_VALUE;
    }
}
