package weir.engine.planner.expression;

import java.util.List;
import java.util.Optional;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.syntax.Term;
import weir.api.time.TimeAmount;

/** Binds the durations that are written out. Added to a timestamp they follow the calendar, and elsewhere they are INTERVALs. */
record TimeShiftBinder(TermBinder terms) {
    /** A day is 24 hours. */
    static Expression value(Term.Interval interval) {
        TimeAmount amount = interval.amount();
        if (amount.unit() == TimeAmount.Unit.TICK || amount.unit() == TimeAmount.Unit.MONTH) {
            throw new ScriptException(
                    interval.place(),
                    amount.unit() == TimeAmount.Unit.TICK
                            ? "an INTERVAL needs a unit of time, such as SECONDS"
                            : "months and years vary in length, so they can only be added to a timestamp, or taken from one;"
                                    + " TIMESTAMPDIFF counts those between two");
        }
        return new Expression.Literal(amount.length(), Type.INTERVAL);
    }

    /** Empty unless the call is something plus or minus a written duration. */
    Optional<Expression> bind(Term.Call call) {
        if (!isSum(call)) {
            return Optional.empty();
        }
        boolean plus = call.function().is("+");
        int durationAt = plus && isDuration(call.arguments().get(0)) ? 0 : 1;
        Term duration = call.arguments().get(durationAt);
        Term other = call.arguments().get(1 - durationAt);
        if (!isDuration(duration) || isDuration(other)) {
            return Optional.empty();
        }
        Expression time = terms.bind(other);
        if (time.type() == Type.INTERVAL) {
            return Optional.of(terms.overloads().call(call.function(), List.of(time, terms.bind(duration))));
        }
        if (!(time.type() == Type.TIMESTAMP || time instanceof Expression.Literal)) {
            throw notAddable(duration);
        }
        return Optional.of(shift(time, duration, plus ? 1 : -1, call.place()));
    }

    private Expression shift(Expression time, Term duration, int sign, Place place) {
        if (duration instanceof Term.Call sum && isSum(sum)) {
            return shift(
                    shift(time, sum.arguments().get(0), sign, place),
                    sum.arguments().get(1),
                    sum.function().is("+") ? sign : -sign,
                    place);
        }
        List<Term> factors = duration instanceof Term.Call product ? product.arguments() : List.of(duration);
        int intervalAt = factors.get(0) instanceof Term.Interval ? 0 : 1;
        var interval = (Term.Interval) factors.get(intervalAt);
        if (interval.amount().unit() == TimeAmount.Unit.TICK) {
            throw notAddable(interval);
        }
        Expression amount = TermBinder.literal(sign * interval.amount().amount());
        if (factors.size() > 1) {
            Expression times = terms.bind(factors.get(1 - intervalAt));
            if (times.type() != Type.BIGINT) {
                return call(sign > 0 ? "+" : "-", place, time, call("*", place, times, value(interval)));
            }
            amount = call("*", place, times, amount);
        }
        return call(
                "add_time",
                place,
                time,
                amount,
                TermBinder.literal(interval.amount().unit().name()));
    }

    private Expression call(String function, Place place, Expression... arguments) {
        return terms.overloads().call(new Name(function, place), List.of(arguments));
    }

    /** Whether it is a written duration, a multiple of one, or a sum of those. */
    private static boolean isDuration(Term term) {
        if (!(term instanceof Term.Call call)) {
            return term instanceof Term.Interval;
        }
        return isSum(call)
                ? isDuration(call.arguments().get(1))
                        && isDuration(call.arguments().get(0))
                : call.function().is("*")
                        && call.arguments().size() == 2
                        && call.arguments().stream().anyMatch(Term.Interval.class::isInstance);
    }

    private static boolean isSum(Term.Call call) {
        return (call.function().is("+") || call.function().is("-"))
                && call.arguments().size() == 2;
    }

    private static ScriptException notAddable(Term duration) {
        return new ScriptException(
                duration.place(), "only a duration with a unit can be added, and only to a TIMESTAMP or an INTERVAL");
    }
}
