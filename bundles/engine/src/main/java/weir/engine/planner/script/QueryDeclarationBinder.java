package weir.engine.planner.script;

import java.util.Locale;
import weir.api.algebra.SheddingSteps;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.syntax.Statement;
import weir.engine.planner.catalog.OptionVariables;
import weir.engine.planner.plan.QueryDeclarations;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.QueryEnvironment;
import weir.engine.runtime.load.QualityOfService;
import weir.engine.runtime.shedding.SheddingDeclaration;
import weir.engine.runtime.shedding.SheddingSpec;

/** Carries out CREATE and DROP of the declarations that are on a query. */
final class QueryDeclarationBinder {
    private QueryDeclarationBinder() {}

    static boolean takes(Name kind) {
        return kind.is(SheddingDeclaration.KIND) || kind.is(QualityOfService.KIND);
    }

    static QueryDeclarations declared(
            QueryDeclarations declarations, Statement.Declare declare, QueryEnvironment environment) {
        Name kind = declare.kind();
        String word = kind.text().toUpperCase(Locale.ROOT);
        boolean sheds = kind.is(SheddingDeclaration.KIND);
        if (!declare.replace() && (sheds ? declarations.shedding() : declarations.qos()) != null) {
            throw new ScriptException(
                    kind.place(),
                    declare.relation().text() + " has its " + word + " already; use CREATE OR REPLACE " + word);
        }
        Name from = declare.from();
        if (!declare.columns().isEmpty() || (from != null && !sheds)) {
            throw new ScriptException(
                    kind.place(), "CREATE " + word + " takes no columns" + (sheds ? "" : " and no FROM"));
        }
        Options options = OptionVariables.fill(declare.options(), environment);
        options.check(environment
                .plugins()
                .named(ExtensionPoint.DECLARATION, kind)
                .describe()
                .parameters());
        if (sheds) {
            return new QueryDeclarations(options, from == null ? "" : from.text(), declarations.qos());
        }
        var unused = new QualityOfService(options);
        return new QueryDeclarations(declarations.shedding(), declarations.from(), options);
    }

    static QueryDeclarations undeclared(QueryDeclarations declarations, Statement.Undeclare undeclare) {
        Name kind = undeclare.kind();
        QueryDeclarations left = kind.is(QualityOfService.KIND)
                ? new QueryDeclarations(declarations.shedding(), declarations.from(), null)
                : new QueryDeclarations(null, "", declarations.qos());
        if (left.equals(declarations) && !undeclare.ifExists()) {
            throw new ScriptException(
                    kind.place(),
                    undeclare.relation().text() + " has no " + kind.text().toUpperCase(Locale.ROOT) + " to drop");
        }
        return left;
    }

    /** Refuses a query's shedder that has found no stream in its plan. */
    static void check(QueryDeclarations declarations, String query, Plan plan) {
        Options shedding = declarations.shedding();
        if (shedding != null
                && plan.steps().stream()
                        .noneMatch(step -> step.is(SheddingSteps.CHOOSE)
                                && !SheddingSpec.of(step).owner().isEmpty())) {
            throw new ScriptException(
                    shedding.place(),
                    query + " reads the rows of no stream"
                            + (declarations.from().isEmpty() ? "" : " called " + declarations.from())
                            + ", so it has none to shed");
        }
    }
}
