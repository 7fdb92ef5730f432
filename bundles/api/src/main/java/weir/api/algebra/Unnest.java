package weir.api.algebra;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.data.Schema;
import weir.api.operator.Lineage;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.property.StepPropertyDeclarer;

/**
 * Repeats each row once for each element of its arrays or maps, at the same time and with the same sign. Several
 * collections are gone through side by side, and the shorter ones filled with NULLs.
 *
 * @param added a column for each array and two for each map, and then perhaps the element's number, from 1
 * @param outer whether a row that would give none is given once, with NULLs
 * @param condition on an element with its row, for it to count
 * @param unread set by the optimiser: columns of the input that no later step reads, so that they may come out as NULL.
 *     Otherwise an array would be copied once for each of its elements
 */
public record Unnest(
        Plan input,
        List<Expression> collections,
        Schema added,
        boolean outer,
        Expression condition,
        List<String> unread)
        implements Lineage {
    public static final String KIND = "unnest";

    public static Unnest of(Plan plan) {
        Parameters parameters = plan.parameters();
        return new Unnest(
                plan.input(),
                parameters.list("collections", Expression.class),
                plan.own(),
                parameters.flag("outer"),
                parameters.expression("condition"),
                parameters.list("unread", String.class));
    }

    public Unnest with(Expression otherCondition, List<String> otherUnread) {
        return new Unnest(input, collections, added, outer, otherCondition, otherUnread);
    }

    public Plan plan() {
        Parameters parameters = Parameters.NONE
                .with("collections", collections)
                .with("outer", outer)
                .with("condition", condition)
                .with("unread", unread);
        return Plan.carrying(KIND, parameters, List.of(input), added);
    }

    @Override
    public boolean dropsRows() {
        return true;
    }

    @Override
    public Set<String> reads() {
        return Expression.columnsOf(Stream.concat(collections.stream(), Stream.of(condition)))
                .filter(input.schema()::has)
                .collect(Collectors.toSet());
    }

    @Override
    public void declare(StepPropertyDeclarer properties) {
        properties.delay(0, 0).keepsOrder().ignoresOtherColumns();
    }
}
