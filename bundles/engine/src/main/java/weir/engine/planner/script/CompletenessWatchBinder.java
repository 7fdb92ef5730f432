package weir.engine.planner.script;

import java.nio.file.Path;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import weir.api.algebra.Project;
import weir.api.bind.Arguments;
import weir.api.bind.Operand;
import weir.api.operator.OperatorKind;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.syntax.Script;
import weir.api.syntax.Statement;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.catalog.RelationResolver;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plan.QueryPlanner;
import weir.engine.planner.plan.RelationOperandFactory;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.select.SelectBinder;

/** Plans the one query that watches the completeness of others. */
public final class CompletenessWatchBinder {
    private static final String WATCH = "watch";

    private final Catalog catalog;
    private final QueryPlanningEnvironment environment;
    private final RelationResolver resolver;
    private final SelectTemplateCache templates = new SelectTemplateCache();

    /** @param catalog gains the query's name */
    public CompletenessWatchBinder(Catalog catalog, QueryPlanningEnvironment base) {
        this.catalog = catalog;
        environment = catalog.withFunctions(null, base.under(catalog.settings()), Set.of());
        resolver = new RelationResolver(catalog, null, environment, Set.of());
    }

    public PlannedQuery bind(Map<String, String> selects) {
        OperatorKind kind = environment.plugins().required(ExtensionPoint.OPERATOR, WATCH);
        List<Map.Entry<String, String>> entries = List.copyOf(selects.entrySet());
        // There may be hundreds of thousands, so each is bound when it is looked at, and its plan is not kept.
        List<Operand> bound = new AbstractList<>() {
            @Override
            public Operand get(int index) {
                String name = entries.get(index).getKey();
                String text = entries.get(index).getValue();
                return templates
                        .find(text, other -> bind(name, other).plan())
                        .map(shared -> new Operand(new Name(name, new Place(name, 1, 1, "")), shared.plan(), false))
                        .orElseGet(() -> bind(name, text));
            }

            @Override
            public int size() {
                return entries.size();
            }
        };
        Plan watch = kind.plan(
                new Arguments(new Name(WATCH, Place.NOWHERE), Parameters.NONE, bound, Map.of(), false),
                new PluginBinderContext(environment));
        QueryPlanner.OptimisedPlan optimisedPlan =
                new QueryPlanner(environment).plan(Project.keeping(watch).plan(), Place.NOWHERE);
        String name = catalog.unusedQueryName(WATCH);
        catalog.addQuery(name, "");
        return new PlannedQuery(
                name,
                false,
                optimisedPlan.bound(),
                optimisedPlan.plan(),
                optimisedPlan.rewrites(),
                false,
                null,
                environment);
    }

    private Operand bind(String name, String text) {
        List<Statement> statements = environment
                .plugins()
                .required(ExtensionPoint.LANGUAGE, PluginBinderContext.CQL)
                .parse(new Script(name, text, Path.of("")), environment.settings());
        if (statements.size() != 1
                || !(statements.get(0) instanceof Statement.CreateQuery query)
                || query.sink() != null) {
            throw new ScriptException(
                    new Place(name, 1, 1, ""),
                    "a watch takes one SELECT for each name; prepare anything else as a script first");
        }
        Plan plan = new SelectBinder(environment, resolver).query(query.select());
        return RelationOperandFactory.of(
                new Name(name, query.select().place()), new QueryPlanner(environment).withColumns(plan));
    }
}
