package weir.api.algebra;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import weir.api.data.Schema;
import weir.api.operator.Lineage;
import weir.api.operator.Reach;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.property.StepPropertyDeclarer;

/**
 * Adds to each row a value of an earlier row of its partition, in the order in which they come.
 *
 * @param distance how many rows back
 * @param otherwise the value where there is no such row
 */
public record Lag(Plan input, Assignment value, long distance, Expression otherwise, List<Expression> partitionBy)
        implements Lineage {
    public static final String KIND = "lag";

    public static Lag of(Plan plan) {
        Parameters parameters = plan.parameters();
        return new Lag(
                plan.input(),
                parameters.get("value", Assignment.class),
                parameters.integer("distance"),
                parameters.expression("otherwise"),
                parameters.list("partition_by", Expression.class));
    }

    public Plan plan() {
        Parameters parameters = Parameters.NONE
                .with("value", value)
                .with("distance", distance)
                .with("otherwise", otherwise)
                .with("partition_by", partitionBy);
        return Plan.carrying(KIND, parameters, List.of(input), Schema.of(value.field()));
    }

    @Override
    public boolean isPerRow() {
        return true;
    }

    /** A computed key has no name, so its partition's rows may lie anywhere among those of the other keys. */
    @Override
    public Optional<History> history() {
        List<String> keys = partitionBy.stream()
                .flatMap(key -> key instanceof Expression.Reference column ? Stream.of(column.name()) : Stream.empty())
                .toList();
        return Optional.of(new History(
                keys, keys.size() == partitionBy.size() ? new Reach.Rows(distance) : new Reach.Everything()));
    }

    @Override
    public void declare(StepPropertyDeclarer properties) {
        properties.keepsOrder().ignoresOtherColumns();
    }

    @Override
    public Stream<String> columnsRead(Plan step, Set<String> wanted) {
        return Stream.concat(
                wanted.stream(),
                Expression.columnsOf(Stream.concat(Stream.of(value.expression(), otherwise), partitionBy.stream())));
    }
}
