package weir.engine.planner.plan;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import weir.api.algebra.Project;
import weir.api.algebra.Scan;
import weir.api.algebra.Union;
import weir.api.engine.Query;
import weir.api.operator.Lineage;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.property.PlanProperties;
import weir.api.property.PlanPropertyLookup;

/** Follows a result's columns down a plan, for as long as they are passed on unchanged. */
public final class ColumnOrigins {
    private ColumnOrigins() {}

    /** The last projection's columns may share a name, so they are told apart by their places. */
    public static List<Query.Origin> of(Plan result, PlanPropertyLookup lookup) {
        return Lineage.of(result, lookup) instanceof Project project
                ? project.columns().stream()
                        .map(column -> column.expression() instanceof Expression.Reference copied
                                ? of(project.input(), copied.name(), lookup)
                                : new Query.Origin(result.kind(), column.name()))
                        .toList()
                : result.schema().names().stream()
                        .map(column -> of(result, column, lookup))
                        .toList();
    }

    private static Query.Origin of(Plan step, String column, PlanPropertyLookup lookup) {
        PlanProperties properties = lookup.properties(step);
        int[] sources = IntStream.range(0, step.inputs().size())
                .filter(input -> properties.copyOf(input, column).isPresent())
                .toArray();
        return sources.length == 1
                ? of(
                        step.inputs().get(sources[0]),
                        properties.copyOf(sources[0], column).orElseThrow(),
                        lookup)
                : new Query.Origin(step.kind(), column);
    }

    /** The name of the first stream that a step reads. */
    public static String streamOf(Plan step) {
        return Scan.under(step).stream()
                .filter(scan -> !scan.table())
                .findFirst()
                .map(Scan::name)
                .orElse("");
    }

    /** A column's name in that stream, or {@code kind.name} if a step has added it, or nothing if it comes from elsewhere. */
    public static Optional<String> inStream(Plan step, String column, PlanPropertyLookup lookup) {
        PlanProperties properties = lookup.properties(step);
        for (int input = 0; input < step.inputs().size(); input++) {
            Plan source = step.inputs().get(input);
            if (!lookup.properties(source).isTable()) {
                return step.carriedInputs() > 0 && step.own().has(column)
                        ? Optional.of(step.kind() + "." + column)
                        : properties
                                .copyOf(input, column)
                                .filter(copied -> !(Lineage.of(properties) instanceof Union))
                                .flatMap(copied -> inStream(source, copied, lookup));
            }
        }
        return Optional.of(column).filter(name -> Lineage.of(properties) instanceof Scan);
    }
}
