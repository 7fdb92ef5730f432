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
import weir.api.property.TemporalForm;
import weir.api.syntax.JoinType;

/**
 * The pairs of rows that meet a condition. It carries the columns of both inputs, whose names differ.
 *
 * @param extent null where each row meets a table by itself, and keeps its time and sign. Rows of that table that must
 *     be kept unmatched then come when the input ends
 * @param table which input is a table, whose rows stand in every window
 * @param bounds the columns of either input that hold a window's bounds, the left's first. They are filled in even where
 *     the rest of their side is NULL
 * @param interval for two streams that never retract a row, joined at each instant. The join then retracts none either: it forgets a
 *     row after the last instant at which a match could come, and that is the event time of one that it keeps unmatched
 * @param instants a control input with no columns. At each instant, the table's rows stand from its first row on, though the other side
 *     may have none yet
 * @param subquery set for the LEFT join that answers a subquery
 */
public record Join(
        Plan left,
        Plan right,
        JoinType type,
        Expression condition,
        @Nullable RowGrouping extent,
        Side table,
        List<String> bounds,
        @Nullable JoinInterval interval,
        @Nullable Plan instants,
        @Nullable Subquery subquery)
        implements Lineage {
    public static final String KIND = "join";

    /** The name of the parameter that holds the interval. */
    public static final String INTERVAL = "interval";

    /** The function for an equality in which NULL equals NULL. Its sides can be keys, as those of {@code =} can. */
    public static final String NOT_DISTINCT = "not_distinct";

    /**
     * Each left row gives exactly one row, which keeps its event time even where the extent is the whole input.
     *
     * @param mark if a left row may have several matches, a column of the right input that is always TRUE. All the others are then given as NULL
     */
    public record Subquery(@Nullable String mark) {}

    public Join(
            Plan left,
            Plan right,
            JoinType type,
            Expression condition,
            @Nullable RowGrouping extent,
            Side table,
            List<String> bounds) {
        this(left, right, type, condition, extent, table, bounds, null, null, null);
    }

    /** One of a join's inputs, or none. */
    public enum Side {
        LEFT,
        RIGHT,
        NEITHER
    }

    public static Join of(Plan plan) {
        Parameters parameters = plan.parameters();
        return new Join(
                plan.input(),
                plan.inputs().get(1),
                JoinType.valueOf(parameters.text("type")),
                parameters.expression("condition"),
                parameters
                        .find("extent", String.class)
                        .map(RowGrouping::valueOf)
                        .orElse(null),
                Side.valueOf(parameters.text("table")),
                parameters.list("bounds", String.class),
                parameters
                        .find(INTERVAL, Parameters.class)
                        .map(JoinInterval::of)
                        .orElse(null),
                plan.inputs().size() > 2 ? plan.inputs().get(2) : null,
                parameters.flag("subquery")
                        ? new Subquery(parameters.find("mark", String.class).orElse(null))
                        : null);
    }

    public Join with(Plan otherLeft, Plan otherRight, Expression otherCondition) {
        return new Join(
                otherLeft, otherRight, type, otherCondition, extent, table, bounds, interval, instants, subquery);
    }

    /** This join at each instant, within an interval. */
    public Join within(JoinInterval limits) {
        return new Join(left, right, type, condition, RowGrouping.INSTANT, table, bounds, limits, instants, subquery);
    }

    /** This join with other {@link #instants}. */
    public Join startingWith(@Nullable Plan control) {
        return new Join(left, right, type, condition, extent, table, bounds, interval, control, subquery);
    }

    /** The {@link Subquery#mark}, if it has one. */
    public @Nullable String mark() {
        return subquery == null ? null : subquery.mark;
    }

    /** Whether it is an outer join that gives an unmatched row only once no match can come. */
    public boolean waitsForMatches() {
        return interval != null && type != JoinType.INNER;
    }

    /** Whether it keeps the rows of its table that match nothing. */
    public boolean keepsTable() {
        return (table == Side.LEFT && type.keepsLeft()) || (table == Side.RIGHT && type.keepsRight());
    }

    /** Whether each row meets a table by itself, and nothing else is given. */
    public boolean isLookup() {
        return extent == null && !keepsTable();
    }

    public Plan plan() {
        Parameters parameters = Parameters.NONE
                .with("type", type.name())
                .with("condition", condition)
                .with("extent", extent == null ? null : extent.name())
                .with("table", table.name())
                .with("bounds", bounds)
                .with("subquery", subquery == null ? null : true)
                .with("mark", mark())
                .with(INTERVAL, interval == null ? null : interval.parameters());
        return new Plan(
                KIND,
                parameters,
                instants == null ? List.of(left, right) : List.of(left, right, instants),
                2,
                Schema.EMPTY);
    }

    @Override
    public void declare(StepPropertyDeclarer properties) {
        if (extent != null) {
            extent.declare(properties);
        } else {
            properties.ignoresOtherColumns();
        }
        if (extent == null && keepsTable()) {
            properties.holdsRowsBack();
        }
        if (extent != null && extent.keepsChanging() && !waitsForMatches()) {
            if (type != JoinType.INNER) {
                properties.retracts(true);
            } else if (extent == RowGrouping.INSTANT
                    && !properties.input(0).isRelation()
                    && !properties.input(1).isRelation()) {
                properties.form(TemporalForm.GROWING_RELATION);
            }
        }
        if (interval != null) {
            properties
                    .delay(0, interval.left().longestWait())
                    .delay(1, interval.right().longestWait());
        } else if (isLookup() || extent == RowGrouping.STEP) {
            properties.delay(0, 0).delay(1, 0);
        }
    }

    @Override
    public Stream<String> columnsRead(Plan step, Set<String> wanted) {
        Stream<Expression> deadlines = Stream.ofNullable(interval)
                .flatMap(limits ->
                        Stream.concat(limits.left().deadlines().stream(), limits.right().deadlines().stream()))
                .map(JoinInterval.Deadline::time);
        return Stream.concat(
                Stream.of(wanted.stream(), bounds.stream(), Stream.ofNullable(mark()))
                        .flatMap(names -> names),
                Expression.columnsOf(Stream.concat(Stream.of(condition), deadlines)));
    }
}
