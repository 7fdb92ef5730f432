package weir.functions.aggregate;

import static java.util.Objects.requireNonNull;
import static weir.functions.aggregate.CompensatedSums.COUNT;
import static weir.functions.aggregate.CompensatedSums.ROUNDED_AWAY;
import static weir.functions.aggregate.CompensatedSums.SUM;
import static weir.functions.aggregate.CompensatedSums.WIDTH;
import static weir.functions.aggregate.DoubleSumAccumulator.SCALE;
import static weir.functions.aggregate.DoubleSumAccumulator.SMALLEST_HUGE;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.DoubleColumn;
import weir.api.function.InvertibleAccumulator;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.functions.kernel.NullMaskOperations;

/**
 * SUM and AVG of DOUBLEs that also leave. Each sum is exact, so a value that is subtracted leaves no rounding behind. Two doubles hold most
 * sums exactly. While they cannot, the group has a {@link WideSum}, and a NaN in their place.
 */
final class InvertibleDoubleSum implements InvertibleAccumulator {
    private static final int BYTES_PER_WIDE_SUM = 400;

    private final Supplier<DoubleSumAccumulator> maker;
    private CompensatedSums sums = new CompensatedSums();
    private Map<Integer, WideSum> wide = new HashMap<>();

    /**
     * @param huge scaled down
     * @param nonFinite how many values are minus infinity, NaN and plus infinity
     */
    @SuppressWarnings("ArrayRecordComponent")
    private record WideSum(ExactSum ordinary, ExactSum huge, long[] nonFinite) {
        void add(double value, int sign) {
            if (!Double.isFinite(value)) {
                nonFinite[(int) Math.signum(value) + 1] += sign;
            } else if (Math.abs(value) < SMALLEST_HUGE) {
                ordinary.add(sign * value);
            } else {
                huge.add(sign * value * SCALE);
            }
        }

        double scaledRest() {
            return huge.rounded()
                    + (nonFinite[0] > 0 ? Double.NEGATIVE_INFINITY : 0)
                    + (nonFinite[1] > 0 ? Double.NaN : 0)
                    + (nonFinite[2] > 0 ? Double.POSITIVE_INFINITY : 0);
        }
    }

    InvertibleDoubleSum(Supplier<DoubleSumAccumulator> maker) {
        this.maker = maker;
    }

    @Override
    public void reserve(int groups) {
        sums.reserve(groups);
    }

    @Override
    public GroupResults change(int[] groups, Batch arguments, int[] resultGroups, int[] resultEnds) {
        double[] values = ((DoubleColumn) arguments.column(0)).values();
        boolean[] nulls = arguments.column(0).nulls();
        boolean[] retractions = arguments.retractions();
        DoubleSumAccumulator results = maker.get();
        results.reserve(resultGroups.length);
        double[] state = sums.state;
        double[] copies = results.ordinary.state;
        int row = 0;
        for (int result = 0; result < resultGroups.length; result++) {
            if (row < resultEnds[result]) {
                change(groups, values, nulls, retractions, row, resultEnds[result]);
                row = resultEnds[result];
            }
            int at = resultGroups[result] * WIDTH;
            copies[result * WIDTH + COUNT] = state[at + COUNT];
            if (Double.isNaN(state[at + SUM])) {
                WideSum sum = requireNonNull(wide.get(resultGroups[result]));
                copies[result * WIDTH + SUM] = sum.ordinary.rounded();
                results.huge().state[result * WIDTH + SUM] = sum.scaledRest();
            } else {
                copies[result * WIDTH + SUM] = state[at + SUM] + state[at + ROUNDED_AWAY];
            }
        }
        change(groups, values, nulls, retractions, row, groups.length);
        return results::results;
    }

    private void change(
            int[] groups,
            double[] values,
            boolean @Nullable [] nulls,
            boolean @Nullable [] retractions,
            int from,
            int to) {
        double[] state = sums.state;
        for (int row = from; row < to; row++) {
            if (NullMaskOperations.at(nulls, row)) {
                continue;
            }
            int at = groups[row] * WIDTH;
            int sign = retractions != null && retractions[row] ? -1 : 1;
            double value = sign * values[row];
            double sum = state[at + SUM] + value;
            double lost = ExactSum.roundedAway(state[at + SUM], value, sum);
            double rest = state[at + ROUNDED_AWAY] + lost;
            state[at + COUNT] += sign;
            if (Math.abs(value) < SMALLEST_HUGE && ExactSum.roundedAway(state[at + ROUNDED_AWAY], lost, rest) == 0) {
                state[at + SUM] = sum;
                state[at + ROUNDED_AWAY] = rest;
            } else {
                changeWide(groups[row], values[row], sign);
            }
        }
    }

    private void changeWide(int group, double value, int sign) {
        double[] state = sums.state;
        int at = group * WIDTH;
        WideSum sum = wide.computeIfAbsent(group, unused -> new WideSum(new ExactSum(), new ExactSum(), new long[3]));
        if (!Double.isNaN(state[at + SUM])) {
            sum.ordinary.add(state[at + ROUNDED_AWAY]);
            sum.ordinary.add(state[at + SUM]);
        }
        sum.add(value, sign);
        boolean fits = sum.ordinary.size() <= 2 && sum.scaledRest() == 0;
        state[at + SUM] = fits ? sum.ordinary.part(0) : Double.NaN;
        state[at + ROUNDED_AWAY] = sum.ordinary.part(1);
        if (fits) {
            wide.remove(group);
        }
    }

    @Override
    public void retain(int[] groups) {
        var kept = new CompensatedSums();
        var keptWide = new HashMap<Integer, WideSum>();
        kept.reserve(groups.length);
        for (int group = 0; group < groups.length; group++) {
            System.arraycopy(sums.state, groups[group] * WIDTH, kept.state, group * WIDTH, WIDTH);
            if (Double.isNaN(kept.state[group * WIDTH + SUM])) {
                keptWide.put(group, requireNonNull(wide.get(groups[group])));
            }
        }
        sums = kept;
        wide = keptWide;
    }

    @Override
    public void save(StateWriter out) {
        sums.save(out);
        out.writeList(new TreeSet<>(wide.keySet()), group -> {
            WideSum sum = requireNonNull(wide.get(group));
            out.writeInt(group);
            out.writeDoubles(sum.ordinary.parts());
            out.writeDoubles(sum.huge.parts());
            out.writeLongs(sum.nonFinite);
        });
    }

    @Override
    public void restore(StateReader in) {
        sums.restore(in);
        for (int left = in.readInt(); left > 0; left--) {
            wide.put(
                    in.readInt(),
                    new WideSum(new ExactSum(in.readDoubles()), new ExactSum(in.readDoubles()), in.readLongs()));
        }
    }

    @Override
    public long footprint() {
        return sums.footprint() + (long) wide.size() * BYTES_PER_WIDE_SUM;
    }
}
