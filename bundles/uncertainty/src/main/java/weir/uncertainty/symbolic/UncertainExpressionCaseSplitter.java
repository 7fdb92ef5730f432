package weir.uncertainty.symbolic;

import static weir.uncertainty.symbolic.FunctionCallBuilder.TRUE;
import static weir.uncertainty.symbolic.FunctionCallBuilder.ZERO;
import static weir.uncertainty.symbolic.FunctionCallBuilder.choose;
import static weir.uncertainty.symbolic.FunctionCallBuilder.isNull;
import static weir.uncertainty.symbolic.FunctionCallBuilder.nullOf;
import static weir.uncertainty.symbolic.FunctionCallBuilder.real;
import static weir.uncertainty.symbolic.FunctionCallBuilder.test;
import static weir.uncertainty.symbolic.FunctionCallBuilder.withArguments;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import weir.api.data.Type;
import weir.api.function.TypeCoercion;
import weir.api.plan.Expression;
import weir.uncertainty.worlds.ComparisonWithZero;
import weir.uncertainty.worlds.PossibleWorldCondition;

/**
 * Splits an expression into cases, in each of which it is certain or linear in the variables. So any function can take a discrete
 * value, since each outcome is a case of its own.
 */
final class UncertainExpressionCaseSplitter {
    private static final int MOST_CASES = 256;

    /** Each level of CASE, ABS and the like repeats what lies within it. */
    private static final int MOST_WORK = 100_000;

    private final Set<String> variables;
    private final ProbabilityQuestionInputs slots;
    private int work;

    /** What an expression is in some worlds. Exactly one of its cases applies in each world. */
    record ExpressionCase(PossibleWorldCondition guard, AffineExpression value) {}

    /** One case for each of a call's arguments. */
    private record ArgumentCases(PossibleWorldCondition guard, List<AffineExpression> values) {
        boolean isCertain() {
            return values.stream().allMatch(AffineExpression::isCertain);
        }

        Expression applied(Expression.Call call) {
            return withArguments(
                    call, values.stream().map(AffineExpression::constant).toList());
        }
    }

    UncertainExpressionCaseSplitter(Set<String> variables, ProbabilityQuestionInputs slots) {
        this.variables = variables;
        this.slots = slots;
    }

    List<ExpressionCase> of(Expression expression) {
        if (isCertain(expression)) {
            return List.of(new ExpressionCase(PossibleWorldCondition.always(), AffineExpression.certain(expression)));
        }
        if (expression instanceof Expression.Reference variable) {
            return List.of(
                    new ExpressionCase(PossibleWorldCondition.always(), AffineExpression.variable(variable.name())));
        }
        Expression.Call call = callOf(expression);
        if (isLogical(call)) {
            PossibleWorldCondition yes = is(true, call);
            PossibleWorldCondition no = is(false, call);
            return List.of(
                    new ExpressionCase(yes, AffineExpression.certain(TRUE)),
                    new ExpressionCase(no, AffineExpression.certain(new Expression.Literal(false, Type.BOOLEAN))),
                    new ExpressionCase(
                            new PossibleWorldCondition.Not(PossibleWorldCondition.any(List.of(yes, no))),
                            AffineExpression.certain(nullOf(Type.BOOLEAN))));
        }
        List<Expression> arguments = call.arguments();
        if (call.function().equals("if")) {
            PossibleWorldCondition condition = is(true, arguments.get(0));
            return bounded(Stream.concat(
                            within(condition, arguments.get(1)),
                            within(new PossibleWorldCondition.Not(condition), arguments.get(2)))
                    .toList());
        }
        return spelledOut(call)
                .map(this::of)
                .orElseGet(() -> cases(arguments).stream()
                        .map(argumentCases -> new ExpressionCase(argumentCases.guard, apply(call, argumentCases)))
                        .toList());
    }

    /** The worlds in which a condition is true, or false. In the rest of them it is the other, or NULL. */
    PossibleWorldCondition is(boolean wanted, Expression condition) {
        if (isCertain(condition)) {
            return known(wanted, condition);
        }
        Expression.Call call = callOf(condition);
        List<Expression> arguments = call.arguments();
        if (!isLogical(call)) {
            return PossibleWorldCondition.any(of(call).stream()
                    .map(each -> PossibleWorldCondition.both(each.guard, known(wanted, each.value.constant())))
                    .toList());
        }
        return switch (call.function()) {
            case "not" -> is(!wanted, arguments.get(0));
            case "and", "or" -> {
                List<PossibleWorldCondition> parts =
                        arguments.stream().map(part -> is(wanted, part)).toList();
                yield call.function().equals("and") == wanted
                        ? new PossibleWorldCondition.All(parts)
                        : PossibleWorldCondition.any(parts);
            }
            case "in" ->
                is(
                        wanted,
                        new Expression.Call(
                                "or",
                                arguments.stream()
                                        .skip(1)
                                        .map(member -> test("=", arguments.get(0), member))
                                        .toList(),
                                Type.BOOLEAN));
            default ->
                PossibleWorldCondition.any(cases(arguments).stream()
                        .map(argumentCases ->
                                PossibleWorldCondition.both(argumentCases.guard, tested(wanted, call, argumentCases)))
                        .toList());
        };
    }

    private PossibleWorldCondition tested(boolean wanted, Expression.Call call, ArgumentCases argumentCases) {
        if (argumentCases.isCertain()) {
            return known(wanted, argumentCases.applied(call));
        }
        List<AffineExpression> values = argumentCases.values;
        Optional<ComparisonWithZero> comparison = ComparisonWithZero.named(call.function());
        if (comparison.isEmpty()) {
            var missing = new PossibleWorldCondition.Missing(slots.linear(values.get(0)));
            return wanted ? missing : new PossibleWorldCondition.Not(missing);
        }
        return new PossibleWorldCondition.Compare(
                wanted ? comparison.get() : comparison.get().opposite(),
                slots.linear(values.get(0).plus(values.get(1).negated())));
    }

    private PossibleWorldCondition known(boolean wanted, Expression condition) {
        return slots.known(wanted ? condition : test("not", condition));
    }

    private static boolean isLogical(Expression.Call call) {
        return Set.of("and", "or", "not", "in", "is_null").contains(call.function())
                || ComparisonWithZero.named(call.function()).isPresent();
    }

    /** A call that chooses among its arguments, written with {@code if}. */
    private static Optional<Expression> spelledOut(Expression.Call call) {
        List<Expression> arguments = call.arguments();
        Expression first = arguments.get(0);
        Expression rest = arguments.size() <= 2
                ? arguments.get(arguments.size() - 1)
                : withArguments(call, arguments.subList(1, arguments.size()));
        return Optional.ofNullable(
                switch (call.function()) {
                    case "coalesce", "ifnull" -> choose(isNull(first), rest, first);
                    case "greatest" -> choose(test("or", isNull(rest), test(">=", first, rest)), first, rest);
                    case "least" -> choose(test("or", isNull(rest), test("<=", first, rest)), first, rest);
                    case "abs" ->
                        choose(
                                test("<", real(first), ZERO),
                                new Expression.Call("negate", arguments, call.type()),
                                first);
                    default -> null;
                });
    }

    private static AffineExpression apply(Expression.Call call, ArgumentCases argumentCases) {
        if (argumentCases.isCertain()) {
            return AffineExpression.certain(argumentCases.applied(call));
        }
        AffineExpression first = argumentCases.values.get(0);
        AffineExpression last = argumentCases.values.get(argumentCases.values.size() - 1);
        AffineExpression result = switch (call.function()) {
            case "+" -> first.plus(last);
            case "-" -> first.plus(last.negated());
            case "negate" -> first.negated();
            case "cast" ->
                call.type() == Type.DOUBLE
                                || TypeCoercion.widens(call.arguments().get(0).type(), call.type())
                        ? first
                        : null;
            case "*" ->
                first.isCertain()
                        ? last.scaled("*", first.constant())
                        : last.isCertain() ? first.scaled("*", last.constant()) : null;
            case "/" -> last.isCertain() ? first.scaled("/", last.constant()) : null;
            default -> null;
        };
        if (result == null) {
            throw notLinear(call.function());
        }
        return result;
    }

    private static UnsupportedUncertaintyException notLinear(String function) {
        return new UnsupportedUncertaintyException("the distribution of '" + function
                + "' of a Gaussian or an uncertain aggregate is not known; keep to sums,"
                + " certain factors and comparisons, or put EXPECTED around its argument");
    }

    private List<ArgumentCases> cases(List<Expression> arguments) {
        List<ArgumentCases> combinations = List.of(new ArgumentCases(PossibleWorldCondition.always(), List.of()));
        for (Expression argument : arguments) {
            List<ExpressionCase> cases = of(argument);
            combinations = bounded(combinations.stream()
                    .flatMap(earlier -> cases.stream()
                            .map(next -> new ArgumentCases(
                                    PossibleWorldCondition.both(earlier.guard, next.guard),
                                    Stream.concat(earlier.values.stream(), Stream.of(next.value))
                                            .toList())))
                    .toList());
        }
        return combinations;
    }

    private Stream<ExpressionCase> within(PossibleWorldCondition guard, Expression value) {
        return of(value).stream()
                .map(inner -> new ExpressionCase(PossibleWorldCondition.both(guard, inner.guard), inner.value));
    }

    private <T> List<T> bounded(List<T> cases) {
        work += cases.size();
        if (cases.size() > MOST_CASES || work > MOST_WORK) {
            throw new UnsupportedUncertaintyException(
                    "this falls into more than " + MOST_CASES + " cases; ask about fewer uncertain values at once");
        }
        return cases;
    }

    private static Expression.Call callOf(Expression uncertain) {
        if (uncertain instanceof Expression.Marker marker) {
            throw notLinear(marker.name());
        }
        return (Expression.Call) uncertain;
    }

    private boolean isCertain(Expression expression) {
        return Collections.disjoint(expression.columns(), variables);
    }
}
