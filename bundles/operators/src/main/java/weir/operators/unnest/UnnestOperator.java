package weir.operators.unnest;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Unnest;
import weir.api.data.ArrayColumn;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.RowColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.Output;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.support.rows.ColumnGather;
import weir.support.slots.IntArrayGather;

/** Gives the rows of an {@link Unnest}. All that can fail is worked out before the first is given. */
final class UnnestOperator implements Operator.Stateless {
    /** The most rows in a batch that it gives, however long the arrays are. */
    private static final int LARGEST_BATCH = 4096;

    /** The number of the element in a row that has none. */
    private static final int NONE = -1;

    /** For each row to be given, the input's row and the number of its element, from 0. */
    private record Pairs(int[] rows, int[] numbers) {
        Pairs slice(int from, int to) {
            return new Pairs(Arrays.copyOfRange(rows, from, to), Arrays.copyOfRange(numbers, from, to));
        }
    }

    private final List<Evaluator> collections;
    private final @Nullable Evaluator condition;
    private final boolean outer;
    private final int addedColumns;
    private final BitSet unread = new BitSet();
    private final BitSet untested = new BitSet();

    UnnestOperator(Plan step, OperatorContext context) {
        Unnest unnest = Unnest.of(step);
        List<String> names = step.input().schema().names();
        collections = context.compile(unnest.collections(), step.input().schema());
        condition = unnest.condition().equals(Expression.Literal.TRUE)
                ? null
                : context.compile(unnest.condition(), step.schema());
        outer = unnest.outer();
        addedColumns = unnest.added().size();
        for (int column = 0; column < names.size(); column++) {
            unread.set(column, unnest.unread().contains(names.get(column)));
            untested.set(column, !unnest.condition().columns().contains(names.get(column)));
        }
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        List<ArrayColumn> arrays = Evaluator.evaluateAll(collections, rows).stream()
                .map(ArrayColumn.class::cast)
                .toList();
        Pairs pairs = allPairs(arrays, rows.size());
        if (condition != null && pairs.rows.length > 0) {
            int[] passed = ((BooleanColumn) condition.evaluate(joined(rows, arrays, pairs, untested))).trueRows();
            pairs = new Pairs(IntArrayGather.take(pairs.rows, passed), IntArrayGather.take(pairs.numbers, passed));
        }
        if (outer) {
            pairs = withUnmatched(pairs, rows.size());
        }
        for (int from = 0; from < pairs.rows.length; from += LARGEST_BATCH) {
            out.emit(
                    joined(rows, arrays, pairs.slice(from, Math.min(pairs.rows.length, from + LARGEST_BATCH)), unread));
        }
    }

    private static Pairs allPairs(List<ArrayColumn> arrays, int size) {
        var lengths = new int[size];
        for (ArrayColumn array : arrays) {
            for (int row = 0; row < size; row++) {
                lengths[row] = Math.max(lengths[row], array.length(row));
            }
        }
        int count = IntStream.of(lengths).sum();
        var pairs = new Pairs(new int[count], new int[count]);
        for (int row = 0, next = 0; row < size; row++) {
            for (int number = 0; number < lengths[row]; number++) {
                pairs.rows[next] = row;
                pairs.numbers[next++] = number;
            }
        }
        return pairs;
    }

    private static Pairs withUnmatched(Pairs matched, int size) {
        var all = new Pairs(new int[matched.rows.length + size], new int[matched.rows.length + size]);
        int count = 0;
        for (int row = 0, next = 0; row < size; row++) {
            if (next == matched.rows.length || matched.rows[next] != row) {
                all.rows[count] = row;
                all.numbers[count++] = NONE;
            }
            while (next < matched.rows.length && matched.rows[next] == row) {
                all.rows[count] = row;
                all.numbers[count++] = matched.numbers[next++];
            }
        }
        return all.slice(0, count);
    }

    /** @param blank the input's columns that need not be copied */
    private Batch joined(Batch rows, List<ArrayColumn> arrays, Pairs pairs, BitSet blank) {
        var columns = new ArrayList<Column>();
        for (int index = 0; index < rows.columns().size(); index++) {
            Column column = rows.column(index);
            columns.add(
                    blank.get(index) ? Column.repeat(column.type(), null, pairs.rows.length) : column.take(pairs.rows));
        }
        for (ArrayColumn array : arrays) {
            var positions = new int[pairs.rows.length];
            for (int pair = 0; pair < positions.length; pair++) {
                int number = pairs.numbers[pair];
                positions[pair] = number == NONE || number >= array.length(pairs.rows[pair])
                        ? NONE
                        : array.offsets()[pairs.rows[pair]] + number;
            }
            List<Column> parts = array.type() instanceof Type.MapOf
                    ? ((RowColumn) array.elements()).fields()
                    : List.of(array.elements());
            parts.forEach(part -> columns.add(ColumnGather.takeOrNull(part, positions)));
        }
        if (columns.size() < rows.columns().size() + addedColumns) {
            columns.add(ordinality(pairs.numbers));
        }
        return rows.with(List.of()).take(pairs.rows).with(columns);
    }

    private static Column ordinality(int[] numbers) {
        var values = new long[numbers.length];
        var nulls = new boolean[numbers.length];
        for (int pair = 0; pair < numbers.length; pair++) {
            values[pair] = numbers[pair] + 1L;
            nulls[pair] = numbers[pair] == NONE;
        }
        return new LongColumn(Type.BIGINT, values, nulls);
    }
}
