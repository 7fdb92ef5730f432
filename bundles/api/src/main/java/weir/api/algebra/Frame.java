package weir.api.algebra;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Schema;
import weir.api.operator.Lineage;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.property.StepPropertyDeclarer;
import weir.api.time.EventTime;

/**
 * Adds to each row some aggregates of its frame, which is a run of the rows of its partition. A row keeps its event time.
 *
 * @param extent the rows that are sorted together, ties in order of arrival, and with no keys by event time. If it is null, the frames run along a stream
 *     in order of event time. With no keys, the rows must then come in that order; the first of any keys must never fall as time goes on
 * @param bounds the input's columns that hold a window's bounds
 * @param calls aggregates, {@link #NTH_VALUE} and {@link #LAST_VALUE}
 */
public record Frame(
        Plan input,
        @Nullable RowGrouping extent,
        List<String> bounds,
        List<Expression> partitionBy,
        List<Rank.Key> orderBy,
        FrameBounds frame,
        List<AggregateCall> calls)
        implements Lineage {
    public static final String KIND = "frame";

    /** The first argument in that row of the frame whose number, from 1, is the second, which is a constant. */
    public static final String NTH_VALUE = "nth_value";

    /** The argument in the frame's last row. */
    public static final String LAST_VALUE = "last_value";

    public static Frame of(Plan plan) {
        Parameters parameters = plan.parameters();
        return new Frame(
                plan.input(),
                parameters
                        .find("extent", String.class)
                        .map(RowGrouping::valueOf)
                        .orElse(null),
                parameters.list("bounds", String.class),
                parameters.list("partition_by", Expression.class),
                parameters.list("order_by", Parameters.class).stream()
                        .map(Rank.Key::of)
                        .toList(),
                FrameBounds.of(parameters.get("frame", Parameters.class)),
                parameters.list("calls", Parameters.class).stream()
                        .map(AggregateCall::of)
                        .toList());
    }

    /** The same frames over other rows, with other calls. */
    public Frame with(Plan otherInput, List<AggregateCall> otherCalls) {
        return new Frame(otherInput, extent, bounds, partitionBy, orderBy, frame, otherCalls);
    }

    /** Along a stream, whether a row waits for later rows of its partition, however long those take. Rows then overtake each other. */
    public boolean waitsForRows() {
        return extent == null && frame.after() == EventTime.END;
    }

    /** Along a stream, whether each row is given as it comes. */
    public boolean givesAtOnce() {
        return extent == null && orderBy.isEmpty() && frame.after() == 0;
    }

    /** All that it computes from a row. */
    public List<Expression> expressions() {
        return parameters().expressions();
    }

    public Plan plan() {
        return Plan.carrying(
                KIND,
                parameters(),
                List.of(input),
                new Schema(calls.stream().map(AggregateCall::field).toList()));
    }

    private Parameters parameters() {
        return Parameters.NONE
                .with("extent", extent == null ? null : extent.name())
                .with("bounds", bounds)
                .with("partition_by", partitionBy)
                .with("order_by", orderBy.stream().map(Rank.Key::parameters).toList())
                .with("frame", frame.parameters())
                .with("calls", calls.stream().map(AggregateCall::parameters).toList());
    }

    @Override
    public void declare(StepPropertyDeclarer properties) {
        properties.delay(0, extent == RowGrouping.INSTANT ? EventTime.END : 0);
        if (extent != null) {
            extent.declare(properties);
            if (extent.keepsChanging()) {
                properties.retracts(true);
            }
        } else if (givesAtOnce()) {
            properties.ignoresOtherColumns().keepsOrder();
        } else if (waitsForRows()) {
            properties.ignoresOtherColumns().holdsRowsBack().losesOrder();
        } else {
            properties.ignoresOtherColumns().holdsRowsBack().sortsByTime();
        }
    }

    @Override
    public Stream<String> columnsRead(Plan step, Set<String> wanted) {
        return Stream.concat(
                Stream.concat(wanted.stream(), bounds.stream()), Expression.columnsOf(expressions().stream()));
    }
}
