package weir.completeness.ledger;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.data.Field;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Loss;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.operator.Sharding;
import weir.api.plan.CommonParameters;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.time.EventTime;
import weir.support.rows.CompositeState;
import weir.support.rows.LatestEventTime;

/**
 * Readies a feed for ledgers that each see only some leaves. It gives each row the watermark that it met, which those could not work
 * out. A loss that lacks any of its leaf's keys is stripped of all, so that every ledger hears of it.
 */
public final class AppendWatermarkColumnKind implements OperatorKind {
    public static final String KIND = "mark";

    public static Plan plan(Plan feed, List<String> leafKeys) {
        Schema added = feed.schema().has(Scan.MARK) ? Schema.EMPTY : Schema.of(new Field(Scan.MARK, Type.BIGINT));
        return Plan.carrying(KIND, Parameters.NONE.with(CommonParameters.LEAF_KEYS, leafKeys), List.of(feed), added);
    }

    @Override
    public Description describe() {
        return Description.of(KIND, "On a cluster, each row with the watermark that it met.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return new WatermarkColumnOperator(
                Scan.under(step).get(0),
                step.own().size() > 0,
                step.parameters().list(CommonParameters.LEAF_KEYS, String.class),
                new LatestEventTime());
    }

    @Override
    public Sharding sharding(Plan step) {
        return new Sharding.Anywhere(true);
    }

    @Override
    public String explain(Plan step) {
        return "the watermark";
    }

    private record WatermarkColumnOperator(Scan stream, boolean adds, List<String> keys, LatestEventTime latest)
            implements Operator, CompositeState {
        @Override
        public void accept(int input, Batch rows, Output out) {
            out.emit(adds ? rows.plus(List.of(new LongColumn(Type.BIGINT, marksOf(rows.times()), null))) : rows);
        }

        /** A sorted input may have several readers, and all of its evidence counts anyway, so there a row's own time serves. */
        private long[] marksOf(long[] times) {
            if (stream.finite() && stream.slack() == null) {
                return times;
            }
            long slack = Objects.requireNonNullElse(stream.slack(), 0L);
            var marks = new long[times.length];
            for (int row = 0; row < marks.length; row++) {
                marks[row] = EventTime.plus(latest.get(), -slack);
                latest.see(times[row]);
            }
            return marks;
        }

        @Override
        public void lose(int input, Losses losses, Output out) {
            out.lose(new Losses(
                    losses.stream(),
                    losses.each().stream()
                            .map(loss -> loss.values().keySet().containsAll(keys)
                                    ? loss
                                    : new Loss(
                                            loss.reason(),
                                            loss.position(),
                                            loss.detail(),
                                            loss.raw(),
                                            loss.met(),
                                            loss.noticed(),
                                            loss.span(),
                                            loss.timed(),
                                            Map.of()))
                            .toList()));
        }

        @Override
        public List<LatestEventTime> parts() {
            return List.of(latest);
        }
    }
}
