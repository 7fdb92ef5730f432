package weir.completeness.scope;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.Filter;
import weir.api.algebra.Frame;
import weir.api.algebra.FrameBounds;
import weir.api.algebra.WindowStep;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Reach;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.time.EventTime;

/** Extends demands back over the rows that a window or a history reads, and gathers the inputs that this takes. */
final class LabelLookbackPlanner {
    private final List<LabelLookbackInput> all = new ArrayList<>();

    List<LabelLookbackInput> all() {
        return List.copyOf(all);
    }

    ResultRowDependencies ofWindow(WindowStep window, Reach reach, ResultRowDependencies requiredRows) {
        List<Expression> keys = window.partitionBy();
        List<Assignment> pins = requiredRows.selector().sharedPins().stream()
                .filter(pin -> keys.contains(pin.expression()))
                .toList();
        boolean continuous = window.shape() == WindowStep.Shape.CONTINUOUS;
        if (!continuous && reach instanceof Reach.Silence silence) {
            Expression start = Expression.Reference.to(window.bounds().fields().get(0));
            return through(LabelLookbackInput.of(window.plan(), pins, List.of(start), 0, false), requiredRows)
                    .then(ScopeTimeRangeMapping.back(silence.length() - 1));
        }
        // A partition that is not pinned may be one whose rows were all lost, however long ago.
        if (continuous
                && reach instanceof Reach.Rows rows
                && pins.stream().map(Assignment::expression).toList().containsAll(keys)) {
            return through(
                    LabelLookbackInput.of(
                            new Filter(window.input(), rows.counted()).plan(), pins, keys, rows.count(), true),
                    requiredRows);
        }
        return requiredRows.then(ScopeTimeRangeMapping.EVER);
    }

    /** All rows of any time, but only for a result that rests on the first of some instants: any of them may have been the true first. */
    ResultRowDependencies ofFirstInstant(Plan instants, boolean isRelation, ResultRowDependencies requiredRows) {
        all.add(LabelLookbackInput.of(
                instants, List.of(), List.of(new Expression.Literal(EventTime.END, Type.BIGINT)), 0, true));
        return ResultRowDependencies.ofAllRows(requiredRows.rules(), isRelation)
                .then(new ScopeTimeRangeMapping(ScopeTimeRangeMapping.SpanChange.FIRST_INSTANT, all.size() - 1, null));
    }

    ResultRowDependencies ofHistory(
            Plan input, List<Expression> keys, Reach reach, ResultRowDependencies requiredRows) {
        if (reach instanceof Reach.Time time) {
            return requiredRows.then(ScopeTimeRangeMapping.back(time.length()));
        }
        if (reach instanceof Reach.Rows rows) {
            List<Assignment> pins = requiredRows.selector().sharedPins().stream()
                    .filter(pin -> pin.expression() instanceof Expression.Reference column
                            && input.schema().has(column.name()))
                    .toList();
            return rows.count() == 0
                    ? requiredRows
                    : through(
                            LabelLookbackInput.of(
                                    new Filter(input, rows.counted()).plan(), pins, keys, rows.count(), false),
                            requiredRows);
        }
        return requiredRows.then(ScopeTimeRangeMapping.EVER);
    }

    /** Back over a frame that runs along a stream. Keys may put the rows of one time in any order, so none is told from the others of its partition. */
    ResultRowDependencies ofFrame(Frame frame, ResultRowDependencies requiredRows) {
        FrameBounds bounds = frame.frame();
        if (bounds.before() != EventTime.END
                || bounds.start().unit() != FrameBounds.Unit.ROWS
                || bounds.counted() != null) {
            return requiredRows.then(ScopeTimeRangeMapping.back(bounds.before()));
        }
        return through(
                LabelLookbackInput.of(
                        frame.input(),
                        partitionPins(frame, requiredRows),
                        frame.partitionBy(),
                        -bounds.start().offset(),
                        false),
                requiredRows);
    }

    /** On over such a frame. Empty if nothing tells how far. A frame that the input ends short of would have taken in any later row. */
    Optional<ResultRowDependencies> aheadOf(Frame frame, ResultRowDependencies requiredRows) {
        FrameBounds bounds = frame.frame();
        if (!frame.waitsForRows()) {
            return Optional.of(requiredRows.then(
                    new ScopeTimeRangeMapping(ScopeTimeRangeMapping.SpanChange.AHEAD, bounds.after(), null)));
        }
        if (bounds.end().isUnbounded() || bounds.end().value() != null) {
            return Optional.empty();
        }
        var time = new Field(frame.input().schema().unusedName("row_time"), Type.BIGINT);
        var last = new AggregateCall(
                frame.input().schema().unusedName("last_time"),
                Frame.LAST_VALUE,
                List.of(Expression.Reference.to(time)),
                false,
                null,
                Type.BIGINT);
        Plan lastRows = new Frame(
                        Plan.carrying("stamp", Parameters.NONE, List.of(frame.input()), Schema.of(time)),
                        null,
                        List.of(),
                        frame.partitionBy(),
                        frame.orderBy(),
                        new FrameBounds(bounds.end(), bounds.end(), bounds.counted(), 0, EventTime.END),
                        List.of(last))
                .plan();
        Expression latest = new Expression.Call(
                "coalesce",
                List.of(Expression.Reference.to(last.field()), new Expression.Literal(EventTime.END, Type.BIGINT)),
                Type.BIGINT);
        all.add(LabelLookbackInput.of(
                lastRows, partitionPins(frame, requiredRows), List.of(latest), LabelLookbackInput.AHEAD, false));
        return Optional.of(requiredRows.then(
                new ScopeTimeRangeMapping(ScopeTimeRangeMapping.SpanChange.LOOKAHEAD, all.size() - 1, null)));
    }

    private static List<Assignment> partitionPins(Frame frame, ResultRowDependencies requiredRows) {
        return requiredRows.selector().sharedPins().stream()
                .filter(pin -> frame.partitionBy().contains(pin.expression()))
                .toList();
    }

    private ResultRowDependencies through(LabelLookbackInput lookback, ResultRowDependencies requiredRows) {
        all.add(lookback);
        return requiredRows.then(
                new ScopeTimeRangeMapping(ScopeTimeRangeMapping.SpanChange.LOOKBACK, all.size() - 1, null));
    }
}
