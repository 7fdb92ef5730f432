package weir.completeness.label;

import java.util.List;
import java.util.stream.IntStream;
import weir.api.algebra.WindowCall;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.operator.Sharding;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.time.Span;
import weir.api.window.Slicing;
import weir.api.window.WindowLookup;
import weir.completeness.time.IntervalSet;
import weir.support.rows.CompositeState;

/** On a cluster, a row for each slice of a window in which a stream has any. It tells every shard when the stream begins and ends. */
public final class NonEmptySliceMarkerKind implements OperatorKind {
    public static final String KIND = "signs_of_life";

    /** Its rows have the columns of their feed, so that a ledger can read them. */
    static Plan plan(Plan feed, WindowCall window) {
        return Plan.carrying(KIND, window.parameters(), List.of(feed), Schema.EMPTY);
    }

    @Override
    public Description describe() {
        return Description.of(KIND, "On a cluster, the first row in each slice of a window.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return new NonEmptySlicesOperator(
                WindowLookup.of(context).slicing(WindowCall.of(step.parameters())), new IntervalSet());
    }

    @Override
    public Sharding sharding(Plan step) {
        return new Sharding.Anywhere(true);
    }

    @Override
    public String explain(Plan step) {
        return "in slices of " + WindowCall.of(step.parameters());
    }

    private record NonEmptySlicesOperator(Slicing slicing, IntervalSet seen) implements Operator, CompositeState {
        @Override
        public void accept(int input, Batch rows, Output out) {
            IntStream.Builder firsts = IntStream.builder();
            for (int row = 0; row < rows.size(); row++) {
                long time = rows.times()[row];
                if (!seen.covers(time, time + 1)) {
                    Span slice = slicing.sliceAt(time);
                    seen.add(slice.start(), slice.end());
                    firsts.add(row);
                }
            }
            out.emit(rows.take(firsts.build().toArray()));
        }

        @Override
        public void lose(int input, Losses losses, Output out) {}

        @Override
        public long advance(long watermark, Output out) {
            seen.forgetBefore(watermark);
            return watermark;
        }

        @Override
        public List<IntervalSet> parts() {
            return List.of(seen);
        }
    }
}
