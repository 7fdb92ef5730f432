package weir.support.script;

import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;

/**
 * A query's plan, as one that many queries share and the constants that set this one apart. The template has a numbered placeholder for each
 * constant: a literal that a filter or a join compares with a column. A watch is given its queries in this form where they repeat.
 *
 * @param constants each a String or a Long, which a placeholder of type DOUBLE takes as a Double
 */
public record PlanTemplateWithConstants(Plan template, List<Object> constants) {
    /** A number of no more digits is no placeholder, and is exact as a double. */
    public static final int MOST_DIGITS = 15;

    public static final int NO_PLACEHOLDER = -1;

    private static final String KIND = "templated";
    private static final String CONSTANTS = "constants";
    private static final long FIRST = 7_310_582_946_000_000L;
    private static final int MOST_PLACEHOLDERS = 1_000_000;
    private static final String PREFIX = Long.toString(FIRST / MOST_PLACEHOLDERS);
    private static final int LENGTH = Long.toString(FIRST).length();

    /** Empty for a plan that is not in this form. */
    public static Optional<PlanTemplateWithConstants> of(Plan step) {
        return step.is(KIND)
                ? Optional.of(new PlanTemplateWithConstants(
                        step.input(), step.parameters().list(CONSTANTS, Object.class)))
                : Optional.empty();
    }

    /** The digits that stand for a constant, between quotes if that is a text. */
    public static String placeholder(int number) {
        return Long.toString(FIRST + number);
    }

    /** Whether a query's own text could be taken for a placeholder. */
    public static boolean mayHavePlaceholder(String text) {
        return text.contains(PREFIX);
    }

    /** The number of the placeholder that an expression is, or {@link #NO_PLACEHOLDER}. */
    public static int numberOf(Expression expression) {
        Object value = expression instanceof Expression.Literal literal ? literal.value() : null;
        long number = value instanceof Number digits
                ? digits.longValue()
                : value instanceof String text
                                && text.length() == LENGTH
                                && text.chars().allMatch(each -> each >= '0' && each <= '9')
                        ? Long.parseLong(text)
                        : 0;
        return number >= FIRST && number < FIRST + MOST_PLACEHOLDERS ? (int) (number - FIRST) : NO_PLACEHOLDER;
    }

    /** An expression with something else for each placeholder, which is made from its number and its type. */
    public static Expression replace(Expression expression, BiFunction<Integer, Type, Expression> replacement) {
        return expression.transform(
                part -> numberOf(part) == NO_PLACEHOLDER ? part : replacement.apply(numberOf(part), part.type()));
    }

    /** What a constant becomes in the place of a placeholder of a type. */
    public static Expression literal(Object constant, Type type) {
        return new Expression.Literal(
                type == Type.DOUBLE && constant instanceof Long whole ? Double.valueOf(whole.doubleValue()) : constant,
                type);
    }

    /** The form in which it is handed over. No operator runs it. */
    public Plan plan() {
        return Plan.making(KIND, Parameters.NONE.with(CONSTANTS, constants), List.of(template), Schema.EMPTY);
    }

    /** The query's own plan. */
    public Plan filled() {
        return template.transform(step -> step.withParameters(step.parameters()
                .mapExpressions(
                        expression -> replace(expression, (number, type) -> literal(constants.get(number), type)))));
    }
}
