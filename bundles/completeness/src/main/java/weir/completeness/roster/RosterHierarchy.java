package weir.completeness.roster;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import weir.api.algebra.Filter;
import weir.api.algebra.Project;
import weir.api.algebra.Scan;
import weir.api.algebra.WindowStep;
import weir.api.bind.Declaration;
import weir.api.bind.Operand;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.plan.Assignment;
import weir.api.plan.CommonParameters;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.problem.ScriptException;
import weir.api.property.PlanPropertyLookup;

/**
 * A stream's roster and its hierarchies, as a plan holds them.
 *
 * @param name the table's name
 * @param table its rows, with the roster columns under the stream's names for them, then {@code since} and {@code until}
 * @param levels of each hierarchy, from the top down
 * @param keys the level columns that the stream has itself, by which a row finds its leaf
 */
public record RosterHierarchy(String name, Plan table, List<List<String>> levels, List<String> keys) {
    public static final String KIND = "roster";
    public static final String SINCE = "since";
    public static final String UNTIL = "until";

    /** The stream that a declaration is on. */
    public static Scan declaredStream(Declaration declaration, PlanPropertyLookup lookup) {
        Operand relation = declaration.relation();
        return streamUnder(relation.plan(), lookup)
                .orElseThrow(() -> new ScriptException(
                        relation.name().place(),
                        "CREATE " + declaration.kind().text().toUpperCase(Locale.ROOT)
                                + " is declared on a stream, and "
                                + relation.name().text() + " is a "
                                + (relation.isTable()
                                        ? "table"
                                        : "view; declare it on the stream that the view reads")));
    }

    /** The stream, if the plan is no more than that with its declarations. */
    public static Optional<Scan> streamUnder(Plan plan, PlanPropertyLookup lookup) {
        Lineage lineage = Lineage.of(plan, lookup);
        if (lineage instanceof Scan scan) {
            return Optional.of(scan).filter(stream -> !stream.table());
        }
        return plan.carriedInputs() != 1 || lineage instanceof Filter || lineage instanceof WindowStep
                ? Optional.empty()
                : streamUnder(plan.input(), lookup);
    }

    /** An operator is given a stream with its columns in their written order, and without those that no query sees. This undoes that. */
    public static Plan asDeclared(Plan operand, PlanPropertyLookup lookup) {
        if (!(Lineage.of(operand, lookup) instanceof Project project)) {
            return operand;
        }
        Set<Assignment> shown = Project.keeping(operand.input()).columns().stream()
                .filter(column -> !column.name().startsWith("$"))
                .collect(Collectors.toSet());
        return shown.equals(Set.copyOf(project.columns())) ? operand.input() : operand;
    }

    public static Type timeType(Scan stream) {
        return stream.hasLogicalTime() ? Type.BIGINT : Type.TIMESTAMP;
    }

    /** The step among a stream's declarations that holds its roster. */
    public static Optional<Plan> stepUnder(Plan stream) {
        Plan step = stream;
        while (!step.is(KIND) && step.carriedInputs() == 1) {
            step = step.input();
        }
        return step.is(KIND) ? Optional.of(step) : Optional.empty();
    }

    public static Optional<RosterHierarchy> under(Plan stream) {
        return stepUnder(stream).map(step -> of(step.parameters(), step.inputs().get(1)));
    }

    public static RosterHierarchy of(Parameters parameters, Plan table) {
        List<List<String>> levels = parameters.list("hierarchies", Parameters.class).stream()
                .map(hierarchy -> hierarchy.list("levels", String.class))
                .toList();
        return new RosterHierarchy(
                parameters.text("table"), table, levels, parameters.list(CommonParameters.LEAF_KEYS, String.class));
    }

    public Parameters parameters() {
        return Parameters.NONE
                .with("table", name)
                .with(
                        "hierarchies",
                        levels.stream()
                                .map(names -> Parameters.NONE.with("levels", names))
                                .toList())
                .with(CommonParameters.LEAF_KEYS, keys);
    }

    /** The roster columns. */
    public Schema columns() {
        List<Field> fields = table.schema().fields();
        return new Schema(fields.subList(0, fields.size() - 2));
    }

    public List<String> allLevels() {
        return levels.stream().flatMap(List::stream).distinct().toList();
    }

    /** The stream with some of the roster columns that it lacks. */
    public Plan on(Plan stream, Schema added) {
        return Plan.carrying(KIND, parameters(), List.of(stream, table), added);
    }
}
