package weir.functions.nested;

import static weir.api.data.Type.BIGINT;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.data.ArrayColumn;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.api.problem.RunException;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.NullMaskOperations;
import weir.functions.kernel.StockScalarFunction;
import weir.support.slots.IntArrayGather;

/** The functions that make an array of the elements of others. */
public final class ArrayFunctions {
    /** Bounds what a few nested calls, each of which doubles an array, can take of the heap. */
    private static final int LONGEST_JOINED = 1_000_000;

    /** Picks some of a row's elements. */
    @FunctionalInterface
    private interface Selection {
        void pick(ArrayColumn arrays, List<Column> operands, int row, ElementPicker picker);
    }

    private ArrayFunctions() {}

    public static List<StockScalarFunction> definitions() {
        NestedSignatures alone = NestedSignatures.ofArray(array -> Signature.of(array, array));
        NestedSignatures two = NestedSignatures.by(arguments -> NestedSignatures.commonTypes(arguments).stream()
                .filter(Type.ArrayOf.class::isInstance)
                .map(array -> Signature.of(array, array, array))
                .toList());
        NestedSignatures after =
                NestedSignatures.ofElements(0, 1, array -> Signature.of(array, array, array.element()));
        NestedSignatures before =
                NestedSignatures.ofElements(1, 0, array -> Signature.of(array, array.element(), array));
        StockScalarFunction concat = two.function("array_cat", ArrayFunctions::join);
        return List.of(
                concat,
                concat.alias("array_concat"),
                two.or(after).or(before).function("||", ArrayFunctions::join),
                after.function("array_append", ArrayFunctions::join),
                before.function("array_prepend", ArrayFunctions::join),
                after.function("array_remove", site -> select(site, false, ArrayFunctions::others)),
                NestedSignatures.ofArray(array -> Signature.of(array, array, BIGINT, BIGINT))
                        .function("array_slice", site -> select(site, true, ArrayFunctions::slice)),
                alone.function(
                        "array_sort",
                        site -> select(
                                site,
                                true,
                                (arrays, operands, row, picker) -> IntStream.of(sortedPositions(arrays, row))
                                        .forEach(picker::add))),
                alone.function("array_reverse", site -> select(site, true, ArrayFunctions::reversed)),
                alone.function("array_distinct", site -> select(site, true, ArrayFunctions::distinct)),
                NestedSignatures.by(arguments -> arguments.stream()
                                .flatMap(argument -> argument.type() instanceof Type.ArrayOf outer
                                                && outer.element() instanceof Type.ArrayOf inner
                                        ? Stream.of(Signature.of(inner, outer))
                                        : Stream.empty())
                                .toList())
                        .function("flatten", site -> site.byFirstArgument(ArrayFunctions::flatten)));
    }

    /** The positions of a row's elements in their order, equal ones as they stand. */
    static int[] sortedPositions(ArrayColumn arrays, int row) {
        Column elements = arrays.elements();
        return IntStream.range(arrays.offsets()[row], arrays.offsets()[row + 1])
                .boxed()
                .sorted((left, right) -> elements.compare(left, elements, right))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    /** Each argument is an array or one element. As in PostgreSQL, an array that is NULL counts as empty unless both are. */
    private static Evaluator join(FunctionCallSite site) {
        Type type = site.call().type();
        return rows -> {
            var picker = new ElementPicker(rows.size());
            List<Column> operands = Evaluator.evaluateAll(site.arguments(), rows);
            List<Column> parts = operands.stream()
                    .map(operand -> operand.type() == type ? ((ArrayColumn) operand).elements() : operand)
                    .toList();
            for (int row = 0; row < rows.size(); row++) {
                boolean isNull = true;
                for (int side = 0, base = 0;
                        side < operands.size();
                        base += parts.get(side++).size()) {
                    if (operands.get(side) instanceof ArrayColumn arrays && arrays.type() == type) {
                        picker.addRange(base + arrays.offsets()[row], base + arrays.offsets()[row + 1]);
                        isNull &= arrays.isNull(row);
                    } else {
                        picker.add(base + row);
                        isNull = false;
                    }
                }
                if (picker.length() > LONGEST_JOINED) {
                    throw new RunException(
                            "an array would have more than a million elements; UNNEST its parts instead of joining them");
                }
                picker.end(isNull);
            }
            return picker.build(type, ElementPicker.concat(parts));
        };
    }

    /** @param strict whether any NULL argument gives NULL, and not only a NULL array */
    private static Evaluator select(FunctionCallSite site, boolean strict, Selection selection) {
        return rows -> {
            List<Column> operands = Evaluator.evaluateAll(site.arguments(), rows);
            var arrays = (ArrayColumn) operands.get(0);
            boolean[] nulls = strict ? NullMaskOperations.inAny(operands) : arrays.nulls();
            var picker = new ElementPicker(rows.size());
            for (int row = 0; row < rows.size(); row++) {
                selection.pick(arrays, operands, row, picker);
                picker.end(NullMaskOperations.at(nulls, row));
            }
            return picker.build(arrays.type(), arrays.elements());
        };
    }

    private static void others(ArrayColumn arrays, List<Column> operands, int row, ElementPicker picker) {
        for (int at = arrays.offsets()[row]; at < arrays.offsets()[row + 1]; at++) {
            if (arrays.elements().compare(at, operands.get(1), row) != 0) {
                picker.add(at);
            }
        }
    }

    private static void slice(ArrayColumn arrays, List<Column> operands, int row, ElementPicker picker) {
        int length = arrays.length(row);
        long first = ((LongColumn) operands.get(1)).get(row);
        long last = ((LongColumn) operands.get(2)).get(row);
        long from = Math.min(length, Math.max(0, first < 0 ? first + length : first - 1));
        long to = Math.min(length, Math.max(0, last < 0 ? last + length + 1 : last));
        picker.addRange(arrays.offsets()[row] + (int) from, arrays.offsets()[row] + (int) to);
    }

    private static void reversed(ArrayColumn arrays, List<Column> operands, int row, ElementPicker picker) {
        for (int at = arrays.offsets()[row + 1] - 1; at >= arrays.offsets()[row]; at--) {
            picker.add(at);
        }
    }

    private static void distinct(ArrayColumn arrays, List<Column> operands, int row, ElementPicker picker) {
        int[] sorted = sortedPositions(arrays, row);
        Column elements = arrays.elements();
        IntStream.range(0, sorted.length)
                .filter(index -> index == 0 || elements.compare(sorted[index - 1], elements, sorted[index]) != 0)
                .map(index -> sorted[index])
                .sorted()
                .forEach(picker::add);
    }

    private static Column flatten(Column column) {
        var outer = (ArrayColumn) column;
        var inner = (ArrayColumn) outer.elements();
        return new ArrayColumn(
                inner.type(), IntArrayGather.take(inner.offsets(), outer.offsets()), inner.elements(), outer.nulls());
    }
}
