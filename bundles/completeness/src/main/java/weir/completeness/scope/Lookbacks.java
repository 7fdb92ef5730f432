package weir.completeness.scope;

import java.util.ArrayList;
import java.util.List;
import weir.api.algebra.Filter;
import weir.api.algebra.Windowing;
import weir.api.data.Type;
import weir.api.operator.Reach;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.time.EventTime;

/** Extends demands back over the rows that a window or a history reads, and gathers the inputs that this takes. */
final class Lookbacks {
    private final List<Lookback> all = new ArrayList<>();

    List<Lookback> all() {
        return List.copyOf(all);
    }

    Demand ofWindow(Windowing window, Reach reach, Demand demand) {
        List<Expression> keys = window.partitionBy();
        List<Assignment> pins = demand.choice().sharedPins().stream()
                .filter(pin -> keys.contains(pin.expression()))
                .toList();
        boolean continuous = window.shape() == Windowing.Shape.CONTINUOUS;
        if (!continuous && reach instanceof Reach.Silence silence) {
            Expression start = Expression.Reference.to(window.bounds().fields().get(0));
            return through(Lookback.of(window.plan(), pins, List.of(start), 0, false), demand)
                    .then(TimeRule.back(silence.length() - 1));
        }
        // A partition that is not pinned may be one whose rows were all lost, however long ago.
        if (continuous
                && reach instanceof Reach.Rows rows
                && pins.stream().map(Assignment::expression).toList().containsAll(keys)) {
            return through(
                    Lookback.of(new Filter(window.input(), rows.counted()).plan(), pins, keys, rows.count(), true),
                    demand);
        }
        return demand.then(TimeRule.EVER);
    }

    /** All rows of any time, but only for a result that rests on the first of some instants: any of them may have been the true first. */
    Demand ofFirstInstant(Plan instants, Demand demand) {
        all.add(Lookback.of(instants, List.of(), List.of(new Expression.Literal(EventTime.END, Type.BIGINT)), 0, true));
        return Demand.ofAllRows(demand.rules(), RowKinds.stands(instants))
                .then(new TimeRule(TimeRule.Kind.FIRST_INSTANT, all.size() - 1, null));
    }

    Demand ofHistory(Plan input, List<Expression> keys, Reach reach, Demand demand) {
        if (reach instanceof Reach.Time time) {
            return demand.then(TimeRule.back(time.length()));
        }
        if (reach instanceof Reach.Rows rows) {
            List<Assignment> pins = demand.choice().sharedPins().stream()
                    .filter(pin -> pin.expression() instanceof Expression.Reference column
                            && input.schema().has(column.name()))
                    .toList();
            return rows.count() == 0
                    ? demand
                    : through(
                            Lookback.of(new Filter(input, rows.counted()).plan(), pins, keys, rows.count(), false),
                            demand);
        }
        return demand.then(TimeRule.EVER);
    }

    private Demand through(Lookback lookback, Demand demand) {
        all.add(lookback);
        return demand.then(new TimeRule(TimeRule.Kind.LOOKBACK, all.size() - 1, null));
    }
}
