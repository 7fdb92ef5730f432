package weir.engine.planner.interval;

import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.algebra.JoinInterval;
import weir.api.algebra.JoinInterval.Deadline;
import weir.api.algebra.JoinInterval.Limit;
import weir.api.algebra.Project;
import weir.api.algebra.RowGrouping;
import weir.api.bind.PlanContext;
import weir.api.function.TypeCoercion;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.syntax.JoinType;
import weir.api.time.EventTime;

/** Finds the bounds that conditions put on the event times of two streams that are joined. */
public final class JoinIntervalFinder {
    private static final Map<String, String> NEGATED =
            Map.of("<", ">=", "<=", ">", ">", "<=", ">=", "<", "<>", "=", "and", "or", "or", "and");

    private final EventTimeTracer arithmetic;
    private final ColumnEventTimeOffsets times;

    public JoinIntervalFinder(ZoneId zone, PlanContext context) {
        arithmetic = new EventTimeTracer(zone);
        times = new ColumnEventTimeOffsets(arithmetic, context);
    }

    /** The interval of a join's own condition. */
    public JoinInterval of(Join join) {
        return of(join, join.condition());
    }

    /** Whether rows in order of event time are in the order of a column too. */
    public boolean followsTime(Plan rows, String column) {
        JoinEventTimeLinearForm term = times.of(rows, column);
        return term.is(1, 0) && term.isExact();
    }

    /** A stream that retracts nothing, with its inner joins free to forget the rows that could only make pairs which fail conditions. */
    public Plan under(Plan rows, List<Expression> conditions) {
        List<Expression> own = conditions.stream()
                .filter(condition -> !condition.columns().isEmpty()
                        && condition.columns().stream().allMatch(rows.schema()::has))
                .toList();
        if (own.isEmpty() || rows.steps().stream().noneMatch(step -> step.is(Join.KIND))) {
            return rows;
        }
        if (rows.is(Project.KIND)) {
            List<Expression> inlined = own.stream()
                    .map(Project.of(rows)::inline)
                    .filter(JoinIntervalFinder::isSmall)
                    .toList();
            return rows.withInput(under(rows.input(), inlined));
        }
        if (rows.is(Filter.KIND)) {
            return rows.withInput(under(rows.input(), both(own, Filter.of(rows).condition())));
        }
        if (!rows.is(Join.KIND) || Join.of(rows).type() != JoinType.INNER) {
            return rows;
        }
        Join join = Join.of(rows);
        if (join.extent() != null && join.extent() != RowGrouping.INSTANT) {
            return rows;
        }
        List<Expression> all = both(own, join.condition());
        Join narrowed = join.with(under(join.left(), all), under(join.right(), all), join.condition());
        JoinInterval interval = of(narrowed, Expression.allOf(all));
        boolean isBounded = interval.left().isBounded() || interval.right().isBounded();
        return (join.extent() != null && isBounded ? narrowed.within(interval) : narrowed).plan();
    }

    /** Views that each use a column twice would double a condition at every level. */
    private static boolean isSmall(Expression condition) {
        return condition.parts().size() <= 200;
    }

    private static List<Expression> both(List<Expression> conditions, Expression more) {
        return Stream.concat(conditions.stream(), more.conjuncts().stream()).toList();
    }

    private JoinInterval of(Join join, Expression condition) {
        return new JoinInterval(
                new SideDeadlineFinder(join.left(), join.right()).limit(condition, false),
                new SideDeadlineFinder(join.right(), join.left()).limit(condition, false));
    }

    /** Finds how late a match can be for a row of one side, which its terms take as the left. */
    private final class SideDeadlineFinder {
        private final Plan own;
        private final Plan other;

        SideDeadlineFinder(Plan own, Plan other) {
            this.own = own;
            this.other = other;
        }

        Limit limit(Expression condition, boolean negated) {
            if (!(condition instanceof Expression.Call call)) {
                return Limit.NONE;
            }
            List<Expression> operands = call.arguments();
            if (call.function().equals("not")) {
                return limit(operands.get(0), !negated);
            }
            return switch (negated ? NEGATED.getOrDefault(call.function(), "") : call.function()) {
                case "and" ->
                    operands.stream()
                            .map(part -> limit(part, negated))
                            .reduce(Limit.NONE, JoinIntervalFinder::stricter);
                case "or" ->
                    new Limit(
                            operands.stream()
                                    .mapToLong(part -> limit(part, negated).after())
                                    .max()
                                    .orElseThrow(),
                            List.of());
                case "<" -> ordered(operands.get(0), operands.get(1), true);
                case "<=" -> ordered(operands.get(0), operands.get(1), false);
                case ">" -> ordered(operands.get(1), operands.get(0), true);
                case ">=" -> ordered(operands.get(1), operands.get(0), false);
                case "=" ->
                    stricter(
                            ordered(operands.get(0), operands.get(1), false),
                            ordered(operands.get(1), operands.get(0), false));
                default -> Limit.NONE;
            };
        }

        private Limit ordered(Expression lesser, Expression greater, boolean strictly) {
            JoinEventTimeLinearForm high = termOf(greater);
            int gap = strictly && EventTimeTracer.isWhole(lesser.type()) ? 1 : 0;
            Optional<Expression> inner = insideAbs(lesser);
            if (inner.isPresent()) {
                JoinEventTimeLinearForm term = termOf(inner.get());
                return new Limit(
                        Math.min(
                                after(term.minus(high), gap),
                                after(term.negated().minus(high), gap)),
                        List.of());
            }
            JoinEventTimeLinearForm low = termOf(lesser);
            boolean needsRow =
                    !(high.is(1, 0) && high.isExact()) && low.is(0, 1) && low.scale() == 1 && isOfOwnRow(greater);
            long plus = toLength(-low.low() - gap);
            return new Limit(
                    after(low.minus(high), gap),
                    needsRow && plus != EventTime.END ? List.of(new Deadline(greater, plus)) : List.of());
        }

        private boolean isOfOwnRow(Expression time) {
            return EventTimeTracer.isWhole(time.type())
                    && time.parts().stream()
                            .allMatch(part -> part instanceof Expression.Literal
                                    || (part instanceof Expression.Reference column
                                            && own.schema().has(column.name()))
                                    || (part instanceof Expression.Call call
                                            && EventTimeTracer.SAFE.contains(call.function())));
        }

        private JoinEventTimeLinearForm termOf(Expression value) {
            return arithmetic.of(
                    value,
                    column -> own.schema().has(column)
                            ? times.of(own, column)
                            : times.of(other, column).mirrored());
        }
    }

    private static Optional<Expression> insideAbs(Expression value) {
        if (!(value instanceof Expression.Call call)) {
            return Optional.empty();
        }
        if (call.function().equals("cast")
                && TypeCoercion.widens(call.arguments().get(0).type(), call.type())) {
            return insideAbs(call.arguments().get(0));
        }
        return call.function().equals("abs") ? Optional.of(call.arguments().get(0)) : Optional.empty();
    }

    /** How much later than the left row the right one can be, given that a value lies at least a gap below zero. */
    private static long after(JoinEventTimeLinearForm value, int gap) {
        return value.is(-1, 1) ? toLength(-value.low() - gap * value.scale()) : EventTime.END;
    }

    /** Beyond 2^52 a double no longer holds every whole number, so such a bound counts as none. */
    private static long toLength(double length) {
        return Math.abs(length) < 0x1p52 ? (long) Math.ceil(length) : EventTime.END;
    }

    private static Limit stricter(Limit one, Limit other) {
        return new Limit(
                Math.min(one.after(), other.after()),
                Stream.concat(one.deadlines().stream(), other.deadlines().stream())
                        .distinct()
                        .toList());
    }
}
