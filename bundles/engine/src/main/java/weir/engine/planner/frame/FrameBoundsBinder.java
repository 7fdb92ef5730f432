package weir.engine.planner.frame;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.FrameBounds;
import weir.api.algebra.FrameBounds.Bound;
import weir.api.algebra.Rank;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.api.syntax.Term;
import weir.api.time.EventTime;
import weir.api.time.TimeAmount;
import weir.engine.planner.expression.OverloadResolver;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.expression.TermBinder;

/** Binds {@code ROWS BETWEEN ...}, or the same with RANGE or GROUPS. */
record FrameBoundsBinder(PluginBinderContext context, TermBinder terms) {
    /** From the partition's first row to the last that is equal in the order. */
    static final FrameBounds DEFAULT = counting(Bound.UNBOUNDED, Bound.groups(0), null);

    /** No clock has been changed by more. */
    private static final long CLOCK_CHANGE = TimeUnit.HOURS.toMillis(2);

    /** Bounds that count rows or groups. */
    static FrameBounds counting(Bound start, Bound end, @Nullable Expression counted) {
        return new FrameBounds(
                start,
                end,
                counted,
                start.isUnbounded() || start.offset() < 0 ? EventTime.END : 0,
                end.isUnbounded() || end.offset() > 0 ? EventTime.END : 0);
    }

    /** How much longer than as many times 24 hours some days can be. */
    static long clockChangeIn(ZoneId zone) {
        return zone.getRules().isFixedOffset() ? 0 : CLOCK_CHANGE;
    }

    /** The window with the frame of its clause, if that has one. */
    FrameWindow bind(Term.Over over, FrameWindow window) {
        Term.Frame frame = over.frame();
        if (frame == null) {
            return window;
        }
        check(frame, over);
        Bound start = bound(frame.start(), frame, over);
        Bound end = bound(frame.end(), frame, over);
        FrameBounds counted = counting(start, end, null);
        if (start.value() == null && end.value() == null) {
            return window.with(counted, FrameWindow.Use.ROWS);
        }
        Rank.Key key = window.orderBy().get(0);
        var compared = new ArrayList<>(List.of(key.expression()));
        Stream.of(start, end).flatMap(bound -> Stream.ofNullable(bound.value())).forEach(compared::add);
        Type type = OverloadResolver.commonType(compared)
                .orElseThrow(() -> new ScriptException(
                        frame.place(),
                        "these distances do not suit the order's key, which is a "
                                + key.expression().type()
                                + "; use a number with a number, and a duration with a TIMESTAMP"));
        FrameBounds bounds = new FrameBounds(
                        start,
                        end,
                        null,
                        start.value() == null ? counted.before() : length(frame.start(), Term.FrameSide.PRECEDING),
                        end.value() == null ? counted.after() : length(frame.end(), Term.FrameSide.FOLLOWING))
                .mapExpressions(value -> terms.overloads().cast(value, type, frame.place()));
        Expression value = terms.overloads().cast(key.expression(), type, frame.place());
        return new FrameWindow(
                window.partitionBy(),
                List.of(new Rank.Key(value, key.descending(), key.nullsFirst())),
                bounds,
                FrameWindow.Use.ROWS);
    }

    private static void check(Term.Frame frame, Term.Over over) {
        Term.FrameBound start = frame.start();
        Term.FrameBound end = frame.end();
        String wrong = null;
        if (start.side() == Term.FrameSide.FOLLOWING && start.distance() == null) {
            wrong = "a frame cannot start at UNBOUNDED FOLLOWING; put its earlier end first";
        } else if (end.side() == Term.FrameSide.PRECEDING && end.distance() == null) {
            wrong = "a frame cannot end at UNBOUNDED PRECEDING; put its earlier end first";
        } else if (start.side().compareTo(end.side()) > 0) {
            wrong = "this frame starts after it ends; write BETWEEN with its earlier end first";
        } else if (frame.unit() == Term.FrameUnit.GROUPS && over.orderBy().isEmpty()) {
            wrong = "GROUPS counts the rows that are equal in an order; add an ORDER BY";
        } else if (frame.unit() == Term.FrameUnit.RANGE
                && (start.distance() != null || end.distance() != null)
                && over.orderBy().size() != 1) {
            wrong = "RANGE with a distance needs an ORDER BY of exactly one key, to measure that distance on";
        }
        if (wrong != null) {
            throw new ScriptException(frame.place(), wrong);
        }
    }

    private Bound bound(Term.FrameBound bound, Term.Frame frame, Term.Over over) {
        Term distance = bound.distance();
        boolean precedes = bound.side() == Term.FrameSide.PRECEDING;
        if (distance == null && bound.side() != Term.FrameSide.CURRENT_ROW) {
            return Bound.UNBOUNDED;
        }
        if (distance != null && frame.unit() == Term.FrameUnit.RANGE) {
            Term.Ordering key = over.orderBy().get(0);
            return new Bound(FrameBounds.Unit.VALUE, 0, shifted(key.term(), precedes != key.descending(), distance));
        }
        long count = distance == null ? 0 : count(distance, frame.unit());
        long offset = precedes ? -count : count;
        return frame.unit() == Term.FrameUnit.ROWS ? Bound.rows(offset) : Bound.groups(offset);
    }

    private long count(Term distance, Term.FrameUnit unit) {
        Optional<Long> count = duration(distance).isPresent() ? Optional.empty() : wholeNumber(terms.bind(distance));
        return count.filter(number -> number >= 0)
                .orElseThrow(
                        () -> new ScriptException(
                                distance.place(),
                                unit
                                        + " takes a constant whole number that is not negative; for a distance in time or in value, use RANGE"));
    }

    private Expression shifted(Term key, boolean back, Term distance) {
        Optional<TimeAmount> duration = duration(distance);
        boolean isValid = duration.map(amount -> amount.amount() >= 0)
                .orElseGet(() -> constant(terms.bind(distance))
                        .filter(value -> value instanceof Number number && number.doubleValue() >= 0)
                        .isPresent());
        if (!isValid) {
            throw new ScriptException(
                    distance.place(), "RANGE takes a constant number or duration that is not negative");
        }
        Type type = terms.bind(key).type();
        boolean isTime = type == Type.TIMESTAMP || type == Type.INTERVAL;
        if (!isTime && !type.isNumeric() && type.kind() != Type.Kind.DECIMAL) {
            throw new ScriptException(
                    key.place(), "RANGE cannot measure a distance on a " + type + "; use ROWS or GROUPS");
        }
        if (isTime != (duration.isPresent() || terms.bind(distance).type() == Type.INTERVAL)) {
            throw new ScriptException(
                    distance.place(),
                    "the order's key is a " + type + ", so this must be "
                            + (isTime ? "a duration, such as 5 MINUTES" : "a number"));
        }
        Term amount = duration.<Term>map(known -> new Term.Interval(known, distance.place()))
                .orElse(distance);
        return terms.bind(Term.Call.of(back ? "-" : "+", distance.place(), key, amount));
    }

    /** How far a bound of a RANGE reaches to one side at most, in milliseconds or in whole values. */
    private long length(Term.FrameBound bound, Term.FrameSide side) {
        Term distance = bound.distance();
        if (distance == null || bound.side() != side) {
            return 0;
        }
        return duration(distance)
                .map(amount -> amount.length() + (amount.unit().followsCalendar() ? clockChangeIn(context.zone()) : 0))
                .or(() -> constant(terms.bind(distance))
                        .filter(Long.class::isInstance)
                        .map(Long.class::cast))
                .filter(length -> length < EventTime.LIMIT)
                .orElse(EventTime.END);
    }

    private static Optional<TimeAmount> duration(Term distance) {
        if (distance instanceof Term.Literal literal && literal.value() instanceof String text) {
            return TimeAmount.parse(text).filter(amount -> amount.unit() != TimeAmount.Unit.TICK);
        }
        return distance instanceof Term.Interval interval ? Optional.of(interval.amount()) : Optional.empty();
    }

    /** Its value, if it is a constant BIGINT. */
    Optional<Long> wholeNumber(Expression expression) {
        return expression.type() == Type.BIGINT ? constant(expression).map(Long.class::cast) : Optional.empty();
    }

    private Optional<Object> constant(Expression expression) {
        if (!expression.parts().stream()
                .allMatch(part -> part instanceof Expression.Literal || part instanceof Expression.Call)) {
            return Optional.empty();
        }
        try {
            return Optional.ofNullable(context.evaluate(expression).value());
        } catch (RunException noValue) {
            return Optional.empty();
        }
    }
}
