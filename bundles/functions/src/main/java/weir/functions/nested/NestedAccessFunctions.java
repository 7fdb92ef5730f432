package weir.functions.nested;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.STRING;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import weir.api.data.ArrayColumn;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Field;
import weir.api.data.LongColumn;
import weir.api.data.RowColumn;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.api.problem.NameSuggestion;
import weir.functions.kernel.ConstantArguments;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.StockScalarFunction;
import weir.support.rows.ColumnGather;

/** The functions that take a part out of a nested value, or count its parts. */
public final class NestedAccessFunctions {
    private NestedAccessFunctions() {}

    public static List<StockScalarFunction> definitions() {
        NestedSignatures indexed = NestedSignatures.ofArray(array -> Signature.of(array.element(), array, BIGINT))
                .or(NestedSignatures.ofMap(map -> Signature.of(map.value(), map, map.key())));
        NestedSignatures counted = NestedSignatures.ofArray(array -> Signature.of(BIGINT, array));
        return List.of(
                indexed.function("subscript", site -> element(site, false)),
                indexed.function("element_at", site -> element(site, true)),
                NestedSignatures.by(NestedAccessFunctions::fieldSignatures)
                        .function("field", NestedAccessFunctions::field)
                        .objecting(NestedAccessFunctions::unknownField),
                counted.or(NestedSignatures.ofMap(map -> Signature.of(BIGINT, map)))
                        .function("cardinality", NestedAccessFunctions::count),
                counted.or(NestedSignatures.ofArray(array -> Signature.of(BIGINT, array, BIGINT)))
                        .function("array_length", NestedAccessFunctions::count)
                        .objecting(
                                arguments -> arguments.size() == 1
                                                || ConstantArguments.valueOf(arguments.get(1))
                                                        .equals(Optional.of(1L))
                                        ? Optional.empty()
                                        : Optional.of(
                                                "an array has only the dimension 1; for an array within it, write CARDINALITY(a[1])")),
                NestedSignatures.ofMap(map -> Signature.of(Type.array(map.key()), map))
                        .function("map_keys", site -> part(site, CollectionArgument::keys)),
                NestedSignatures.ofMap(map -> Signature.of(Type.array(map.value()), map))
                        .function("map_values", site -> part(site, CollectionArgument::values)),
                NestedSignatures.ofMap(map -> Signature.of(Type.array(map.entry()), map))
                        .function(
                                "map_entries",
                                site -> part(site, maps -> maps.column().elements())));
    }

    private static Evaluator element(FunctionCallSite site, boolean fromEnd) {
        Function<Batch, CollectionArgument> argument = CollectionArgument.at(site, 0);
        return rows -> {
            CollectionArgument collections = argument.apply(rows);
            Column keys = site.arguments().get(1).evaluate(rows);
            var positions = new int[rows.size()];
            for (int row = 0; row < positions.length; row++) {
                if (keys.isNull(row)) {
                    positions[row] = -1;
                } else if (site.type(0) instanceof Type.MapOf) {
                    positions[row] = collections.find(row, keys);
                } else {
                    long length = collections.end(row) - (long) collections.start(row);
                    long index = ((LongColumn) keys).get(row);
                    index = fromEnd && index < 0 ? index + length + 1 : index;
                    positions[row] = index < 1 || index > length ? -1 : collections.start(row) + (int) index - 1;
                }
            }
            return ColumnGather.takeOrNull(collections.values(), positions);
        };
    }

    private static List<Signature> fieldSignatures(List<Expression> arguments) {
        return arguments.size() == 2 && arguments.get(0).type() instanceof Type.RowOf row
                ? List.of(Signature.of(
                        row.schema().find(fieldName(arguments)).map(Field::type).orElse(STRING), row, STRING))
                : List.of();
    }

    private static String fieldName(List<Expression> arguments) {
        return ConstantArguments.valueOf(arguments.get(1)).map(String::valueOf).orElse("");
    }

    private static Optional<String> unknownField(List<Expression> arguments) {
        Schema fields = ((Type.RowOf) arguments.get(0).type()).schema();
        String name = fieldName(arguments);
        return fields.find(name).isPresent()
                ? Optional.empty()
                : Optional.of("unknown field '" + name + "'" + NameSuggestion.of(name, fields.names()));
    }

    private static Evaluator field(FunctionCallSite site) {
        Schema fields = ((Type.RowOf) site.type(0)).schema();
        int index = fields.indexOf(fields.find(site.text(1)).orElseThrow().name());
        return rows -> ColumnGather.fieldOf((RowColumn) site.arguments().get(0).evaluate(rows), index);
    }

    /** With a dimension, it is NULL for an empty array, as in PostgreSQL. */
    private static Evaluator count(FunctionCallSite site) {
        boolean emptyIsNull = site.arguments().size() > 1;
        return site.byFirstArgument(column -> {
            var counts = new long[column.size()];
            var nulls = new boolean[column.size()];
            for (int row = 0; row < counts.length; row++) {
                counts[row] = ((ArrayColumn) column).length(row);
                nulls[row] = column.isNull(row) || (emptyIsNull && counts[row] == 0);
            }
            return new LongColumn(BIGINT, counts, nulls);
        });
    }

    private static Evaluator part(FunctionCallSite site, Function<CollectionArgument, Column> part) {
        return site.byFirstArgument(column -> {
            var maps = (ArrayColumn) column;
            return new ArrayColumn(
                    site.call().type(), maps.offsets(), part.apply(new CollectionArgument(maps, false)), maps.nulls());
        });
    }
}
