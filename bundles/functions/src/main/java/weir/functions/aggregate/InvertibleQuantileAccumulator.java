package weir.functions.aggregate;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.DoubleColumn;
import weir.api.function.InvertibleAccumulator;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** MEDIAN and PERCENTILE of values that also leave. */
final class InvertibleQuantileAccumulator implements InvertibleAccumulator {
    private final double fraction;
    private List<SortedDoubleMultiset> values = new ArrayList<>();
    private long count;

    InvertibleQuantileAccumulator(double fraction) {
        this.fraction = fraction;
    }

    @Override
    public void reserve(int groups) {
        while (values.size() < groups) {
            values.add(new SortedDoubleMultiset());
        }
    }

    @Override
    public GroupResults change(int[] groups, Batch arguments, int[] resultGroups, int[] resultEnds) {
        var results = new double[resultGroups.length];
        var nulls = new boolean[results.length];
        for (int result = 0; result < results.length; result++) {
            change(groups, arguments, result == 0 ? 0 : resultEnds[result - 1], resultEnds[result]);
            SortedDoubleMultiset sorted = values.get(resultGroups[result]);
            nulls[result] = sorted.size() == 0;
            results[result] =
                    nulls[result] ? 0 : ExactQuantileAccumulator.quantile(fraction, sorted.size(), sorted::get);
        }
        change(groups, arguments, results.length == 0 ? 0 : resultEnds[results.length - 1], groups.length);
        return new DoubleColumn(results, nulls)::take;
    }

    private void change(int[] groups, Batch arguments, int from, int to) {
        var column = (DoubleColumn) arguments.column(0);
        for (int row = from; row < to; row++) {
            // A zero may be retracted as the other zero.
            double value = column.get(row) + 0.0;
            if (!column.isNull(row) && arguments.isRetraction(row)) {
                values.get(groups[row]).remove(value);
                count--;
            } else if (!column.isNull(row)) {
                values.get(groups[row]).add(value);
                count++;
            }
        }
    }

    @Override
    public void retain(int[] groups) {
        values = new ArrayList<>(IntStream.of(groups).mapToObj(values::get).toList());
    }

    @Override
    public void save(StateWriter out) {
        out.writeList(
                values,
                sorted -> out.writeDoubles(IntStream.range(0, sorted.size())
                        .mapToDouble(sorted::get)
                        .toArray()));
    }

    @Override
    public void restore(StateReader in) {
        reserve(in.readInt());
        for (SortedDoubleMultiset sorted : values) {
            for (double value : in.readDoubles()) {
                sorted.add(value);
                count++;
            }
        }
    }

    @Override
    public long footprint() {
        return SortedDoubleMultiset.footprint(values.size(), count);
    }
}
