package weir.functions.nested;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.STRING;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.ArrayColumn;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.function.AggregateFunction;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.functions.aggregate.AggregateDefinitions;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.StockScalarFunction;
import weir.functions.kernel.ValueToTextConverter;
import weir.functions.text.TextLengthLimit;

/** The functions that make one value of an array, or an array of plain values. */
public final class ArrayValueFunctions {
    private static final int LONGEST_SERIES = 10_000;

    private ArrayValueFunctions() {}

    public static List<StockScalarFunction> definitions() {
        StockScalarFunction join = NestedSignatures.ofArray(array -> Signature.of(STRING, array, STRING))
                .or(NestedSignatures.ofArray(array -> Signature.of(STRING, array, STRING, STRING)))
                .function("array_to_string", ArrayValueFunctions::join);
        StockScalarFunction split = StockScalarFunction.byRow(
                "string_to_array",
                List.of(Signature.of(Type.array(STRING), STRING, STRING)),
                (row, results) -> results.addValue(split(row.getString(0), row.getString(1))));
        return List.of(
                aggregate("min"),
                aggregate("max"),
                aggregate("sum"),
                aggregate("avg"),
                join,
                join.alias("array_join"),
                split,
                split.alias("split"),
                StockScalarFunction.byRow(
                        "generate_series",
                        List.of(
                                Signature.of(Type.array(BIGINT), BIGINT, BIGINT),
                                Signature.of(Type.array(BIGINT), BIGINT, BIGINT, BIGINT)),
                        (row, results) -> results.addValue(series(row))));
    }

    /** A stock aggregate with each array as a group. */
    private static StockScalarFunction aggregate(String name) {
        var signatures = NestedSignatures.by(arguments ->
                arguments.size() == 1 && arguments.get(0).type() instanceof Type.ArrayOf array
                        ? AggregateDefinitions.named(name).signaturesFor(List.of(element(array))).stream()
                                .filter(signature -> signature.parameters().equals(List.of(array.element())))
                                .map(signature -> Signature.of(signature.result(), array))
                                .toList()
                        : List.of());
        return signatures.function("array_" + name, site -> {
            AggregateFunction function = AggregateDefinitions.named(name);
            return site.byFirstArgument(column -> {
                var arrays = (ArrayColumn) column;
                var groups = new int[arrays.elements().size()];
                for (int row = 0; row < arrays.size(); row++) {
                    Arrays.fill(groups, arrays.offsets()[row], arrays.offsets()[row + 1], row);
                }
                Accumulator accumulator = function.accumulator(
                        List.of(element((Type.ArrayOf) arrays.type())),
                        site.call().type());
                accumulator.reserve(arrays.size());
                accumulator.add(groups, Batch.at(0, List.of(arrays.elements()), groups.length));
                return accumulator.results(IntStream.range(0, arrays.size()).toArray());
            });
        });
    }

    private static Expression element(Type.ArrayOf array) {
        return new Expression.Reference("element", array.element());
    }

    /** NULL elements are left out, unless a third argument stands for them. */
    private static Evaluator join(FunctionCallSite site) {
        TextLengthLimit limit = TextLengthLimit.at(site);
        return rows -> {
            List<Column> operands = Evaluator.evaluateAll(site.arguments(), rows);
            var arrays = (ArrayColumn) operands.get(0);
            var texts = new @Nullable String[rows.size()];
            for (int row = 0; row < texts.length; row++) {
                String separator = ((StringColumn) operands.get(1)).get(row);
                if (separator == null || arrays.isNull(row)) {
                    continue;
                }
                String forNull = operands.size() > 2 ? ((StringColumn) operands.get(2)).get(row) : null;
                var joined = new StringJoiner(separator);
                for (int at = arrays.offsets()[row]; at < arrays.offsets()[row + 1]; at++) {
                    String text = arrays.elements().isNull(at)
                            ? forNull
                            : ValueToTextConverter.of(arrays.elements(), at, site.zone());
                    if (text != null && !limit.allows(joined.add(text).length())) {
                        throw site.failure(limit.complaint(), operands, row);
                    }
                }
                texts[row] = joined.toString();
            }
            return StringColumn.plain(texts);
        };
    }

    private static List<String> split(String text, String delimiter) {
        var fields = new ArrayList<String>();
        int start = 0;
        for (int end;
                !delimiter.isEmpty() && (end = text.indexOf(delimiter, start)) >= 0;
                start = end + delimiter.length()) {
            fields.add(text.substring(start, end));
        }
        if (!text.isEmpty()) {
            fields.add(text.substring(start));
        }
        return fields;
    }

    private static List<Long> series(ArgumentCursor row) {
        long step = row.has(2) ? row.getLong(2) : 1;
        if (step == 0) {
            throw row.failure("the step must not be 0");
        }
        var numbers = new ArrayList<Long>();
        for (long next = row.getLong(0); step > 0 ? next <= row.getLong(1) : next >= row.getLong(1); next += step) {
            if (numbers.size() == LONGEST_SERIES) {
                throw row.failure(
                        "a series has at most " + LONGEST_SERIES + " numbers; join two, or take larger steps");
            }
            numbers.add(next);
            if (step > 0 ? next > Long.MAX_VALUE - step : next < Long.MIN_VALUE - step) {
                break;
            }
        }
        return numbers;
    }
}
