package weir.api.algebra;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.api.data.Field;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;

/**
 * One aggregate of a group's rows.
 *
 * @param function its name, in lower case; {@code COUNT(*)} is {@code count} with no arguments
 * @param filter a condition for a row to count
 * @param fold the definition, if a script gave it. No plug-in then has its name
 */
public record AggregateCall(
        String name,
        String function,
        List<Expression> arguments,
        boolean distinct,
        @Nullable Expression filter,
        Type type,
        @Nullable AggregateFold fold) {

    /** A call of a plug-in's aggregate. */
    public AggregateCall(
            String name,
            String function,
            List<Expression> arguments,
            boolean distinct,
            @Nullable Expression filter,
            Type type) {
        this(name, function, arguments, distinct, filter, type, null);
    }

    static AggregateCall of(Parameters parameters) {
        return new AggregateCall(
                parameters.text("name"),
                parameters.text("function"),
                parameters.list("arguments", Expression.class),
                parameters.flag("distinct"),
                parameters.find("filter", Expression.class).orElse(null),
                Type.valueOf(parameters.text("type")),
                parameters.find("fold", Parameters.class).map(AggregateFold::of).orElse(null));
    }

    Parameters parameters() {
        return Parameters.NONE
                .with("name", name)
                .with("function", function)
                .with("arguments", arguments)
                .with("distinct", distinct)
                .with("filter", filter)
                .with("fold", fold == null ? null : fold.stored())
                .with("type", type.name());
    }

    /** Whether it is an array of all its rows, or a script's aggregate: one that goes through them in order of time. */
    public boolean listsRows() {
        return fold != null || function.equals("array_agg");
    }

    public Field field() {
        return new Field(name, type);
    }

    @Override
    public String toString() {
        String listed = arguments.isEmpty()
                ? "*"
                : arguments.stream().map(Expression::toString).collect(Collectors.joining(", "));
        return name + " := " + function + "(" + (distinct ? "distinct " : "") + listed + ")"
                + (filter == null ? "" : " where " + filter);
    }
}
