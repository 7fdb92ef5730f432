package weir.engine.planner.interval;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.algebra.JoinInterval;
import weir.api.algebra.Lag;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.RowGrouping;
import weir.api.algebra.Scan;
import weir.api.algebra.SheddingSteps;
import weir.api.algebra.TimeSort;
import weir.api.algebra.Union;
import weir.api.algebra.WindowStep;
import weir.api.bind.PlanContext;
import weir.api.operator.Lineage;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.time.EventTime;
import weir.api.time.TimeAmount;

/** Works out how the values of a stream's columns stand to the event times of their rows. */
final class ColumnTimeOffsets {
    private static final double ENDLESS = Double.POSITIVE_INFINITY;
    private static final Set<String> PICKING = Set.of("min", "max", "first", "last");

    private record TracedColumn(Plan rows, String column) {}

    private final TimeArithmetic arithmetic;
    private final PlanContext context;
    private final Map<TracedColumn, EventTimeTerm> known = new HashMap<>();

    ColumnTimeOffsets(TimeArithmetic arithmetic, PlanContext context) {
        this.arithmetic = arithmetic;
        this.context = context;
    }

    /** The term of a column, with the row's event time as the left one. It holds wherever the column is not NULL. */
    EventTimeTerm of(Plan rows, String column) {
        var key = new TracedColumn(rows, column);
        EventTimeTerm term = known.get(key);
        if (term == null) {
            term = rows.schema().has(column) && !Scan.readsOnlyTables(rows)
                    ? trace(rows, column)
                    : EventTimeTerm.UNKNOWN;
            known.put(key, term);
        }
        return term;
    }

    private EventTimeTerm of(Plan rows, Expression value) {
        return arithmetic.of(value, column -> of(rows, column));
    }

    private EventTimeTerm trace(Plan rows, String column) {
        return switch (rows.kind()) {
            case Scan.KIND ->
                column.equals(Scan.of(rows).timeColumn()) ? EventTimeTerm.EVENT_TIME : EventTimeTerm.UNKNOWN;
            case Project.KIND ->
                of(
                        rows.input(),
                        Project.of(rows)
                                .inline(Expression.Reference.to(rows.schema().field(column))));
            case Union.KIND ->
                rows.inputs().stream()
                        .map(input -> of(input, column))
                        .reduce(EventTimeTerm::or)
                        .orElseThrow();
            case Filter.KIND, TimeSort.KIND, Lag.KIND, SheddingSteps.KIND -> of(rows.input(), column);
            case Rank.KIND ->
                Rank.of(rows).extent() == RowGrouping.INSTANT ? EventTimeTerm.UNKNOWN : of(rows.input(), column);
            case WindowStep.KIND -> windowed(WindowStep.of(rows), column);
            case Aggregate.KIND -> grouped(Aggregate.of(rows), column);
            case Join.KIND -> joined(Join.of(rows), column);
            case RelationChanges.KIND -> EventTimeTerm.UNKNOWN;
            default ->
                rows.carriedInputs() == 1 && !(context.lineage(rows) instanceof Lineage.Undeclared)
                        ? of(rows.input(), column)
                        : EventTimeTerm.UNKNOWN;
        };
    }

    /** A stepped window gives its rows at its last millisecond. */
    private EventTimeTerm windowed(WindowStep window, String column) {
        if (window.shape() == WindowStep.Shape.CONTINUOUS) {
            return EventTimeTerm.UNKNOWN;
        }
        Parameters arguments = window.window().arguments();
        double beyond =
                arguments.find("closed", String.class).filter("right"::equals).isPresent() ? 0 : 1;
        boolean isStock = Set.of("tumble", "hop").contains(window.window().name());
        EventTimeTerm end = EventTimeTerm.EVENT_TIME.plus(
                isStock ? EventTimeTerm.between(beyond, beyond) : EventTimeTerm.between(0, 1));
        EventTimeTerm length = EventTimeTerm.between(1, ENDLESS);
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

    private EventTimeTerm grouped(Aggregate aggregate, String column) {
        boolean isDistinct = aggregate.extent() == RowGrouping.INSTANT
                && aggregate.measures().isEmpty();
        if (aggregate.extent() != RowGrouping.STEP && !isDistinct) {
            return EventTimeTerm.UNKNOWN;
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
                .orElse(EventTimeTerm.UNKNOWN);
    }

    private EventTimeTerm joined(Join join, String column) {
        boolean isLeft = join.left().schema().has(column);
        EventTimeTerm own = of(isLeft ? join.left() : join.right(), column);
        if (join.extent() == RowGrouping.STEP || (join.extent() == null && !join.keepsTable())) {
            return own;
        }
        JoinInterval interval = join.interval();
        long wait = interval == null ? EventTime.END : (isLeft ? interval.left() : interval.right()).longestWait();
        return own.delayedBy(0, wait == EventTime.END ? ENDLESS : (double) wait);
    }
}
