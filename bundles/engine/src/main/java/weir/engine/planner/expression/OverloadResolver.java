package weir.engine.planner.expression;

import static weir.api.function.TypeCoercion.IMPOSSIBLE;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weir.api.data.Type;
import weir.api.function.Overloaded;
import weir.api.function.ScalarFunction;
import weir.api.function.Signature;
import weir.api.function.TypeCoercion;
import weir.api.plan.Expression;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.time.Timestamps;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** Picks a function's signature, and converts the arguments to it. */
public final class OverloadResolver {
    private final QueryPlanningEnvironment environment;

    /** Arguments that have exactly the types of a signature, and its result. */
    public record MatchedOverload(List<Expression> arguments, Type result) {}

    public OverloadResolver(QueryPlanningEnvironment environment) {
        this.environment = environment;
    }

    public Expression call(Name name, List<Expression> arguments) {
        MatchedOverload match = match(environment.plugins().named(ExtensionPoint.FUNCTION, name), name, arguments);
        return TimeZoneOverride.onCall(
                new Expression.Call(name.text().toLowerCase(Locale.ROOT), match.arguments, match.result), environment);
    }

    public MatchedOverload match(Overloaded function, Name name, List<Expression> arguments) {
        Signature best = function.signaturesFor(arguments).stream()
                .filter(signature -> cost(signature, arguments) < IMPOSSIBLE)
                .min(Comparator.comparingLong(signature -> cost(signature, arguments)))
                .orElseThrow(() -> mismatch(function, name, arguments));
        var converted = new ArrayList<Expression>();
        for (int index = 0; index < arguments.size(); index++) {
            converted.add(cast(arguments.get(index), parameter(best, index), name.place()));
        }
        function.objection(converted).ifPresent(objection -> {
            throw new ScriptException(name.place(), objection);
        });
        return new MatchedOverload(converted, best.result());
    }

    /** What CAST gives. A constant that is only typed differently is converted at once, so that a wrong one has a place. */
    public Expression cast(Expression value, Type type, Place place) {
        if (value.type() == type) {
            return value;
        }
        if (value instanceof Expression.Literal literal) {
            if (literal.value() == null) {
                return new Expression.Literal(null, type);
            }
            if (literal.value() instanceof Number number && TypeCoercion.isExact(literal)) {
                if (type == Type.DOUBLE) {
                    return new Expression.Literal(number.doubleValue(), type);
                }
                if (type instanceof Type.Decimal decimal && TypeCoercion.holds(decimal, literal)) {
                    return new Expression.Literal(decimal.exactly(new BigDecimal(number.toString())), type);
                }
            }
            if (literal.value() instanceof String text && type == Type.TIMESTAMP) {
                return new Expression.Literal(timestamp(text, place), type);
            }
        }
        if (TypeCoercion.isWrittenOut(value, type)) {
            var parts = new ArrayList<Expression>();
            value.arguments().forEach(part -> parts.add(cast(part, TypeCoercion.partOf(type, parts.size()), place)));
            return new Expression.Call(((Expression.Call) value).function(), parts, type);
        }
        return conversion("cast", value, type, place);
    }

    /** What TRY_CAST gives: NULL where the cast would fail. */
    public Expression tryCast(Expression value, Type type, Place place) {
        return TypeCoercion.widens(value.type(), type) || value.equals(TermBinder.literal(null))
                ? cast(value, type, place)
                : conversion("try_cast", value, type, place);
    }

    private Expression conversion(String function, Expression value, Type type, Place place) {
        ScalarFunction cast = environment.plugins().named(ExtensionPoint.FUNCTION, new Name(function, place));
        if (!cast.signaturesFor(List.of(value, new Expression.Literal(null, type)))
                .contains(Signature.of(type, value.type()))) {
            throw new ScriptException(place, "a " + value.type() + " cannot be cast to " + type);
        }
        return TimeZoneOverride.onCall(new Expression.Call(function, List.of(value), type), environment);
    }

    /** The expression as a condition, which it must be. */
    public Expression condition(Expression value, Place place) {
        if (TypeCoercion.cost(value, Type.BOOLEAN) == IMPOSSIBLE) {
            throw new ScriptException(
                    place, "this must be a condition, but it is a " + value.type() + "; compare it with something");
        }
        return cast(value, Type.BOOLEAN, place);
    }

    /** The type that all the values convert to unasked, with the fewest conversions. */
    public static Optional<Type> commonType(List<Expression> values) {
        return TypeCoercion.commonType(values);
    }

    private long timestamp(String text, Place place) {
        return Timestamps.parse(text, environment.zone())
                .orElseThrow(
                        () -> new ScriptException(
                                place,
                                "'" + text
                                        + "' is no timestamp; write one such as '2024-03-01 08:30:00', with an offset or without"));
    }

    private static long cost(Signature signature, List<Expression> arguments) {
        int parameters = signature.parameters().size();
        if (signature.variadic() ? arguments.size() < parameters : arguments.size() != parameters) {
            return IMPOSSIBLE;
        }
        return IntStream.range(0, arguments.size())
                .mapToLong(index -> TypeCoercion.cost(arguments.get(index), parameter(signature, index)))
                .sum();
    }

    private static Type parameter(Signature signature, int index) {
        return signature.parameters().get(Math.min(index, signature.parameters().size() - 1));
    }

    private static ScriptException mismatch(Overloaded function, Name name, List<Expression> arguments) {
        String given = arguments.stream()
                .limit(8)
                .map(argument -> argument.type().name())
                .collect(Collectors.joining(", ", "(", ")"));
        String taken = function.signaturesFor(arguments).stream()
                .map(Signature::toString)
                .collect(Collectors.joining(" or "));
        return new ScriptException(
                name.place(),
                "'" + name.text() + "' cannot take " + given
                        + (taken.isEmpty() ? ". " + function.describe().help() : "; it takes " + taken + ".")
                        + " CAST changes a type");
    }
}
