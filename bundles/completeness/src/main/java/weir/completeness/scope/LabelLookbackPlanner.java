package weir.completeness.scope;

import java.util.ArrayList;
import java.util.List;
import weir.api.algebra.Filter;
import weir.api.algebra.WindowStep;
import weir.api.data.Type;
import weir.api.operator.Reach;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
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

    private ResultRowDependencies through(LabelLookbackInput lookback, ResultRowDependencies requiredRows) {
        all.add(lookback);
        return requiredRows.then(
                new ScopeTimeRangeMapping(ScopeTimeRangeMapping.SpanChange.LOOKBACK, all.size() - 1, null));
    }
}
