package weir.functions.nested;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import weir.api.data.ArrayColumn;
import weir.api.data.Column;
import weir.api.data.RowColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.functions.kernel.ConstantArguments;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.StockScalarFunction;
import weir.support.rows.ColumnGather;

/** What an aggregate's ORDER BY calls: of an array of rows, it gives the first fields in the order of the others. Ties stay as they are. */
public final class OrderedValuesFunction {
    private OrderedValuesFunction() {}

    /** The second argument has, for each key, {@code asc} or {@code desc} and perhaps {@code nulls first}, with commas between. */
    public static List<StockScalarFunction> definitions() {
        return List.of(NestedSignatures.by(OrderedValuesFunction::signatures)
                .function("ordered_values", OrderedValuesFunction::compile));
    }

    private static List<Signature> signatures(List<Expression> arguments) {
        return arguments.size() == 2
                        && arguments.get(0).type() instanceof Type.ArrayOf array
                        && array.element() instanceof Type.RowOf row
                        && ConstantArguments.valueOf(arguments.get(1)).orElse(null) instanceof String directions
                        && directions.split(",", -1).length == row.schema().size() - 1
                ? List.of(Signature.of(Type.array(row.schema().types().get(0)), array, Type.STRING))
                : List.of();
    }

    private static Evaluator compile(FunctionCallSite site) {
        String[] directions = site.text(1).split(",", -1);
        return site.byFirstArgument(column -> {
            var arrays = (ArrayColumn) column;
            var rows = (RowColumn) arrays.elements();
            Comparator<Integer> order = IntStream.range(0, directions.length)
                    .mapToObj(key -> by(ColumnGather.fieldOf(rows, key + 1), directions[key]))
                    .reduce(Comparator::thenComparing)
                    .orElseThrow();
            var picker = new ElementPicker(arrays.size());
            for (int row = 0; row < arrays.size(); row++) {
                IntStream.range(arrays.offsets()[row], arrays.offsets()[row + 1])
                        .boxed()
                        .sorted(order)
                        .forEachOrdered(picker::add);
                picker.end(arrays.isNull(row));
            }
            return picker.build(site.call().type(), ColumnGather.fieldOf(rows, 0));
        });
    }

    private static Comparator<Integer> by(Column key, String direction) {
        boolean nullsFirst = direction.endsWith("nulls first");
        Comparator<Integer> ascending = (left, right) -> key.compare(left, key, right);
        return Comparator.<Integer, Boolean>comparing(at -> key.isNull(at) != nullsFirst)
                .thenComparing(direction.startsWith("desc") ? ascending.reversed() : ascending);
    }
}
