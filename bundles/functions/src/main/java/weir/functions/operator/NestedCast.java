package weir.functions.operator;

import java.util.HashSet;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.ArrayColumn;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.RowColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.TypeCoercion;
import weir.api.problem.RunException;
import weir.support.rows.ColumnGather;

/** Casts an ARRAY, a MAP or a ROW to another of its kind, part by part. */
final class NestedCast {
    private NestedCast() {}

    /** @param scalar compiles the cast of a part, given as the one column of a batch */
    static UnaryOperator<Column> of(Type from, Type to, BiFunction<Type, Type, Evaluator> scalar) {
        if (from == to) {
            return column -> column;
        }
        if (!TypeCoercion.areAlike(from, to)) {
            Evaluator cast = scalar.apply(from, to);
            return column -> cast.evaluate(Batch.at(0, List.of(column), column.size()));
        }
        if (to instanceof Type.RowOf row) {
            List<UnaryOperator<Column>> casts = IntStream.range(0, row.schema().size())
                    .mapToObj(field -> of(
                            TypeCoercion.partsOf(from).get(field),
                            TypeCoercion.partsOf(to).get(field),
                            scalar))
                    .toList();
            return column -> new RowColumn(
                    row,
                    IntStream.range(0, casts.size())
                            .mapToObj(field -> casts.get(field).apply(ColumnGather.fieldOf((RowColumn) column, field)))
                            .toList(),
                    column.nulls());
        }
        UnaryOperator<Column> cast = of(ArrayColumn.elementType(from), ArrayColumn.elementType(to), scalar);
        return column -> {
            var arrays = (ArrayColumn) column;
            Column elements = cast.apply(arrays.elements());
            if (from instanceof Type.MapOf map && map.key() != ((Type.MapOf) to).key()) {
                requireDistinctKeys(
                        arrays.offsets(), ((RowColumn) elements).fields().get(0));
            }
            return new ArrayColumn(to, arrays.offsets(), elements, arrays.nulls());
        };
    }

    private static void requireDistinctKeys(int[] offsets, Column keys) {
        for (int row = 0; row + 1 < offsets.length; row++) {
            var seen = new HashSet<@Nullable Object>();
            for (int at = offsets[row]; at < offsets[row + 1]; at++) {
                if (!seen.add(keys.value(at))) {
                    throw new RunException("cannot cast a MAP, two of whose keys would become " + keys.value(at)
                            + "; keep the type of its keys");
                }
            }
        }
    }
}
