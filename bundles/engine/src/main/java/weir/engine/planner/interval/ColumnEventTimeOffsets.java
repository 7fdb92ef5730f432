package weir.engine.planner.interval;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Join;
import weir.api.algebra.RowGrouping;
import weir.api.algebra.WindowStep;
import weir.api.bind.PlanContext;
import weir.api.operator.Lineage;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.property.PlanProperties;
import weir.api.time.EventTime;
import weir.api.time.TimeAmount;

/** Works out how the values of a stream's columns stand to the event times of their rows. */
final class ColumnEventTimeOffsets {
    private static final double ENDLESS = Double.POSITIVE_INFINITY;
    private static final Set<String> PICKING = Set.of("min", "max", "first", "last");

    private record TracedColumn(Plan rows, String column) {}

    private final EventTimeTracer arithmetic;
    private final PlanContext context;
    private final Map<TracedColumn, JoinEventTimeLinearForm> known = new HashMap<>();

    ColumnEventTimeOffsets(EventTimeTracer arithmetic, PlanContext context) {
        this.arithmetic = arithmetic;
        this.context = context;
    }

    /** The term of a column, with the row's event time as the left one. It holds wherever the column is not NULL. */
    JoinEventTimeLinearForm of(Plan rows, String column) {
        var key = new TracedColumn(rows, column);
        JoinEventTimeLinearForm term = known.get(key);
        if (term == null) {
            term = rows.schema().has(column) && !context.properties(rows).isTable()
                    ? trace(rows, column)
                    : JoinEventTimeLinearForm.UNKNOWN;
            known.put(key, term);
        }
        return term;
    }

    private JoinEventTimeLinearForm of(Plan rows, Expression value) {
        return arithmetic.of(value, column -> of(rows, column));
    }

    private JoinEventTimeLinearForm trace(Plan rows, String column) {
        PlanProperties properties = context.properties(rows);
        Lineage lineage = Lineage.of(properties);
        if (lineage instanceof WindowStep window) {
            return windowed(window, column);
        }
        if (lineage instanceof Aggregate aggregate) {
            return grouped(aggregate, column);
        }
        var terms = new ArrayList<JoinEventTimeLinearForm>();
        for (int input = 0; input < rows.inputs().size(); input++) {
            Plan source = rows.inputs().get(input);
            long delay = properties.delay(input);
            properties.valueOf(input, column).ifPresent(value -> terms.add(delayed(of(source, value), delay, lineage)));
        }
        return terms.stream()
                .reduce(JoinEventTimeLinearForm::or)
                .orElseGet(() -> properties.isEventTime(column)
                        ? JoinEventTimeLinearForm.EVENT_TIME
                        : JoinEventTimeLinearForm.UNKNOWN);
    }

    /** A join's row may come however late, but never before the rows that it is made of. */
    private static JoinEventTimeLinearForm delayed(JoinEventTimeLinearForm term, long delay, Lineage lineage) {
        if (delay == EventTime.END) {
            return lineage instanceof Join ? term.delayedBy(0, ENDLESS) : JoinEventTimeLinearForm.UNKNOWN;
        }
        return delay == 0 ? term : term.delayedBy(0, (double) delay);
    }

    /** A stepped window gives its rows at its last millisecond. */
    private JoinEventTimeLinearForm windowed(WindowStep window, String column) {
        if (window.shape() == WindowStep.Shape.CONTINUOUS) {
            return JoinEventTimeLinearForm.UNKNOWN;
        }
        Parameters arguments = window.window().arguments();
        double beyond =
                arguments.find("closed", String.class).filter("right"::equals).isPresent() ? 0 : 1;
        boolean isStock = Set.of("tumble", "hop").contains(window.window().name());
        JoinEventTimeLinearForm end = JoinEventTimeLinearForm.EVENT_TIME.plus(
                isStock ? JoinEventTimeLinearForm.between(beyond, beyond) : JoinEventTimeLinearForm.between(0, 1));
        JoinEventTimeLinearForm length = JoinEventTimeLinearForm.between(1, ENDLESS);
        if (isStock) {
            TimeAmount range = arguments.get("range", TimeAmount.class);
            length = arithmetic.lengthOfWindow(
                    range, arguments.find("slide", TimeAmount.class).orElse(range));
        }
        return switch (window.bounds().names().indexOf(column)) {
            case 0 -> end.minus(length);
            case 1 -> end;
            default -> of(window.input(), column).delayedBy(0, length.high() - 1);
        };
    }

    private JoinEventTimeLinearForm grouped(Aggregate aggregate, String column) {
        boolean isDistinct = aggregate.extent() == RowGrouping.INSTANT
                && aggregate.measures().isEmpty();
        if (aggregate.extent() != RowGrouping.STEP && !isDistinct) {
            return JoinEventTimeLinearForm.UNKNOWN;
        }
        if (aggregate.bounds().has(column)) {
            return of(aggregate.input(), column);
        }
        return Stream.concat(
                        aggregate.keys().stream()
                                .filter(key -> key.name().equals(column))
                                .map(Assignment::expression),
                        aggregate.measures().stream()
                                .filter(measure ->
                                        measure.name().equals(column) && PICKING.contains(measure.function()))
                                .map(measure -> measure.arguments().get(0)))
                .map(value -> of(aggregate.input(), value))
                .findFirst()
                .orElse(JoinEventTimeLinearForm.UNKNOWN);
    }
}
