package weir.functions.aggregate;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.DoubleColumn;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.function.InvertibleAccumulator;
import weir.api.plan.Expression;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.functions.kernel.NullMaskOperations;
import weir.functions.kernel.OverflowErrors;

/**
 * SUM and AVG of DOUBLEs. Huge values, infinities and NaN go to a second sum, scaled down, which is made when the first comes.
 * Neither sum can overflow on the way, so the order of rows and merges does not decide whether there is a result.
 */
final class DoubleSumAccumulator implements Accumulator {
    static final double SMALLEST_HUGE = 0x1p900;
    static final double SCALE = 0x1p-128;

    private final Expression.Call call;
    private final boolean averages;
    final CompensatedSums ordinary = new CompensatedSums();
    private @Nullable CompensatedSums huge;

    DoubleSumAccumulator(Expression.Call call, boolean averages) {
        this.call = call;
        this.averages = averages;
    }

    @Override
    public void reserve(int groups) {
        ordinary.reserve(groups);
        if (huge != null) {
            huge.reserve(groups);
        }
    }

    @Override
    public Optional<InvertibleAccumulator> invertible() {
        return Optional.of(new InvertibleDoubleSum(() -> new DoubleSumAccumulator(call, averages)));
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        double[] values = ((DoubleColumn) arguments.column(0)).values();
        boolean[] nulls = arguments.column(0).nulls();
        double[] state = ordinary.state;
        for (int row = 0; row < groups.length; row++) {
            if (!NullMaskOperations.at(nulls, row)) {
                if (Math.abs(values[row]) < SMALLEST_HUGE) {
                    CompensatedSums.add(state, groups[row], values[row]);
                } else {
                    CompensatedSums.add(huge().state, groups[row], values[row] * SCALE);
                }
            }
        }
    }

    @Override
    public void merge(int group, Accumulator source, int sourceGroup) {
        var other = (DoubleSumAccumulator) source;
        ordinary.merge(group, other.ordinary, sourceGroup);
        if (other.huge != null) {
            huge().merge(group, other.huge, sourceGroup);
        }
    }

    @Override
    public void combine(int[] steps, int from, int to) {
        ordinary.combine(steps, from, to);
        if (huge != null) {
            huge.combine(steps, from, to);
        }
    }

    @Override
    public boolean hasFixedSize() {
        return true;
    }

    @Override
    public boolean ignoresOrder() {
        return true;
    }

    @Override
    public void clear(int group) {
        ordinary.clear(group);
        if (huge != null) {
            huge.clear(group);
        }
    }

    @Override
    public Column results(int[] groups) {
        var results = new ColumnBuilder(Type.DOUBLE, groups.length);
        for (int group : groups) {
            double count = ordinary.count(group) + (huge == null ? 0 : huge.count(group));
            if (count == 0) {
                results.addNull();
            } else {
                results.addDouble(sumOver(group, averages ? count : 1));
            }
        }
        return results.build();
    }

    @Override
    public void save(StateWriter out) {
        ordinary.save(out);
        out.writeBoolean(huge != null);
        if (huge != null) {
            huge.save(out);
        }
    }

    @Override
    public void restore(StateReader in) {
        ordinary.restore(in);
        if (in.readBoolean()) {
            huge().restore(in);
        }
    }

    @Override
    public long footprint() {
        return ordinary.footprint() + (huge == null ? 0 : huge.footprint());
    }

    CompensatedSums huge() {
        if (huge == null) {
            huge = new CompensatedSums();
            huge.reserve(ordinary.groups());
        }
        return huge;
    }

    private double sumOver(int group, double divisor) {
        double scaled = huge == null ? 0 : huge.sum(group);
        if (!Double.isFinite(scaled)) {
            return scaled;
        }
        double sum = ordinary.sum(group);
        double result = scaled == 0 ? sum / divisor : (scaled + sum * SCALE) / divisor / SCALE;
        if (Double.isInfinite(result)) {
            throw new RunException("cannot compute " + call + ": " + OverflowErrors.OF_DOUBLE);
        }
        return result;
    }
}
