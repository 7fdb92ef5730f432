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
    private final Map<TracedColumn, JoinTimeLinearTerm> known = new HashMap<>();

    ColumnEventTimeOffsets(EventTimeTracer arithmetic, PlanContext context) {
        this.arithmetic = arithmetic;
        this.context = context;
    }

    /** The term of a column, with the row's event time as the left one. It holds wherever the column is not NULL. */
    JoinTimeLinearTerm of(Plan rows, String column) {
        var key = new TracedColumn(rows, column);
        JoinTimeLinearTerm term = known.get(key);
        if (term == null) {
            term = rows.schema().has(column) && !context.properties(rows).isTable()
                    ? trace(rows, column)
                    : JoinTimeLinearTerm.UNKNOWN;
            known.put(key, term);
        }
        return term;
    }

    private JoinTimeLinearTerm of(Plan rows, Expression value) {
        return arithmetic.of(value, column -> of(rows, column));
    }

    private JoinTimeLinearTerm trace(Plan rows, String column) {
        PlanProperties properties = context.properties(rows);
        Lineage lineage = Lineage.of(properties);
        if (lineage instanceof WindowStep window) {
            return windowed(window, column);
        }
        if (lineage instanceof Aggregate aggregate) {
            return grouped(aggregate, column);
        }
        var terms = new ArrayList<JoinTimeLinearTerm>();
        for (int input = 0; input < rows.inputs().size(); input++) {
            Plan source = rows.inputs().get(input);
            long delay = properties.delay(input);
            properties.valueOf(input, column).ifPresent(value -> terms.add(delayed(of(source, value), delay, lineage)));
        }
        return terms.stream()
                .reduce(JoinTimeLinearTerm::or)
                .orElseGet(() ->
                        properties.isEventTime(column) ? JoinTimeLinearTerm.EVENT_TIME : JoinTimeLinearTerm.UNKNOWN);
    }

    /** A join's row may come however late, but never before the rows that it is made of. */
    private static JoinTimeLinearTerm delayed(JoinTimeLinearTerm term, long delay, Lineage lineage) {
        if (delay == EventTime.END) {
            return lineage instanceof Join ? term.delayedBy(0, ENDLESS) : JoinTimeLinearTerm.UNKNOWN;
        }
        return delay == 0 ? term : term.delayedBy(0, (double) delay);
    }

    /** A stepped window gives its rows at its last millisecond. */
    private JoinTimeLinearTerm windowed(WindowStep window, String column) {
        if (window.shape() == WindowStep.Shape.CONTINUOUS) {
            return JoinTimeLinearTerm.UNKNOWN;
        }
        Parameters arguments = window.window().arguments();
        double beyond =
                arguments.find("closed", String.class).filter("right"::equals).isPresent() ? 0 : 1;
        boolean isStock = Set.of("tumble", "hop").contains(window.window().name());
        JoinTimeLinearTerm end = JoinTimeLinearTerm.EVENT_TIME.plus(
                isStock ? JoinTimeLinearTerm.between(beyond, beyond) : JoinTimeLinearTerm.between(0, 1));
        JoinTimeLinearTerm length = JoinTimeLinearTerm.between(1, ENDLESS);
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

    private JoinTimeLinearTerm grouped(Aggregate aggregate, String column) {
        boolean isDistinct = aggregate.extent() == RowGrouping.INSTANT
                && aggregate.measures().isEmpty();
        if (aggregate.extent() != RowGrouping.STEP && !isDistinct) {
            return JoinTimeLinearTerm.UNKNOWN;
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
                .orElse(JoinTimeLinearTerm.UNKNOWN);
    }
}
