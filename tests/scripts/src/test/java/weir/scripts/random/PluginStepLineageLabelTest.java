package weir.scripts.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.TimeSort;
import weir.api.algebra.Union;
import weir.api.algebra.WindowStep;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.operator.Lineage;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Plugin;
import weir.api.syntax.Script;
import weir.kit.Outcome;
import weir.kit.Workbench;
import weir.scripts.StockWorkbench;

/** A plug-in's step that declares the lineage of a stock one is labelled as that is, though nobody knows its name. */
class PluginStepLineageLabelTest {
    private static final String PREFIX = "acme_";
    private static final Map<String, Function<Plan, Lineage>> LINEAGES = Map.of(
            Filter.KIND, Filter::of,
            Project.KIND, Project::of,
            Aggregate.KIND, Aggregate::of,
            Join.KIND, Join::of,
            Rank.KIND, Rank::of,
            WindowStep.KIND, WindowStep::of,
            RelationChanges.KIND, RelationChanges::of,
            TimeSort.KIND, step -> new TimeSort(step.input()),
            Union.KIND, step -> new Union(step.inputs(), step.schema()));

    @TempDir
    Path folder;

    private final Set<String> run = ConcurrentHashMap.newKeySet();

    /** Runs a stock kind's operators under another name. */
    private record RenamedKind(OperatorKind stock, Set<String> run) implements OperatorKind {
        @Override
        public Description describe() {
            return Description.of(PREFIX + stock.describe().name(), "A stock kind by another name.");
        }

        @Override
        public Operator create(Plan step, OperatorContext context) {
            run.add(stock.describe().name());
            return stock.create(step, context);
        }

        @Override
        public Lineage lineage(Plan step) {
            return LINEAGES.get(stock.describe().name()).apply(step);
        }
    }

    /** Renames each step before the labels are added, but for those that the request for a label has to be moved through. */
    private record RenameSteps() implements Rewrite {
        @Override
        public Description describe() {
            return Description.of("rename-steps", "Hides the names of the stock steps.");
        }

        @Override
        public Phase phase() {
            return Phase.ADD_COLUMNS;
        }

        @Override
        public Plan apply(Plan plan, PlanContext context) {
            return plan.transform(step -> LINEAGES.containsKey(step.kind()) && !hasMarker(step)
                    ? new Plan(PREFIX + step.kind(), step.parameters(), step.inputs(), step.carriedInputs(), step.own())
                    : step);
        }

        private static boolean hasMarker(Plan plan) {
            return plan.steps().stream()
                    .flatMap(step -> step.parameters().expressions().stream())
                    .flatMap(expression -> expression.parts().stream())
                    .anyMatch(Expression.Marker.class::isInstance);
        }
    }

    @Test
    void randomQueriesGiveTheSameRowsAndLabels() {
        var plugins = new ArrayList<Plugin>(List.of(new RenameSteps()));
        var unused = StockWorkbench.STOCK.wrapping(kind -> {
            if (LINEAGES.containsKey(kind.describe().name())) {
                plugins.add(new RenamedKind(kind, run));
            }
            return kind;
        });
        Workbench renamed = StockWorkbench.STOCK.with(plugins.toArray(Plugin[]::new));
        var labels = new HashSet<Object>();

        SeededTrials.run(60, (seed, report) -> {
            var choices = new SeededChoices(seed);
            List<GeneratedFleet> fleets =
                    List.of(GeneratedFleet.random("a", choices), GeneratedFleet.random("b", choices));
            RandomQuery query = RandomQuery.thatCanBeLabelled(choices);
            if (!query.emitsChanges()) {
                report.append(GeneratedFleet.declareAll(fleets, folder, fleet -> fleet.declareArrived(folder)))
                        .append("SELECT *, COVERAGE() AS coverage, COMPLETENESS() AS status FROM (" + query.sql("")
                                + ") AS q");
                Script script = StockWorkbench.script(report.toString(), folder);
                Outcome stock = StockWorkbench.STOCK.run(script, Map.of());

                assertThat(renamed.run(script, Map.of()).rows()).isEqualTo(stock.rows());
                stock.rows().forEach(row -> labels.add(row.get(row.size() - 1)));
            }
        });

        assertThat(run).containsAll(LINEAGES.keySet());
        assertThat(labels).contains("COMPLETE", "PARTIAL");
    }
}
