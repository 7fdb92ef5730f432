package weir.engine.planner.catalog;

import java.util.Locale;
import weir.api.algebra.SheddingSteps;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.syntax.Statement;
import weir.engine.runtime.load.QualityOfService;
import weir.engine.runtime.load.QueryDeclarations;
import weir.engine.planner.plugins.QueryEnvironment;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.runtime.shedding.SheddingSpec;
import weir.engine.runtime.shedding.SheddingDeclaration;

/** Carries out CREATE and DROP of the declarations that are on a query. */
final class QueryDeclarationBinder {
    private QueryDeclarationBinder() {}

    static boolean takes(Name kind) {
        return kind.is(SheddingDeclaration.KIND) || kind.is(QualityOfService.KIND);
    }

    static QueryDeclarations declared(QueryDeclarations terms, Statement.Declare declare, QueryEnvironment environment) {
        Name kind = declare.kind();
        String word = kind.text().toUpperCase(Locale.ROOT);
        boolean sheds = kind.is(SheddingDeclaration.KIND);
        if (!declare.replace() && (sheds ? terms.shedding() : terms.qos()) != null) {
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
            return new QueryDeclarations(options, from == null ? "" : from.text(), terms.qos());
        }
        var unused = new QualityOfService(options);
        return new QueryDeclarations(terms.shedding(), terms.from(), options);
    }

    static QueryDeclarations undeclared(QueryDeclarations terms, Statement.Undeclare undeclare) {
        Name kind = undeclare.kind();
        QueryDeclarations left =
                kind.is(QualityOfService.KIND) ? new QueryDeclarations(terms.shedding(), terms.from(), null) : new QueryDeclarations(null, "", terms.qos());
        if (left.equals(terms) && !undeclare.ifExists()) {
            throw new ScriptException(
                    kind.place(),
                    undeclare.relation().text() + " has no " + kind.text().toUpperCase(Locale.ROOT) + " to drop");
        }
        return left;
    }

    /** Refuses a query's shedder that has found no stream in its plan. */
    static void check(QueryDeclarations terms, String query, Plan plan) {
        Options shedding = terms.shedding();
        if (shedding != null
                && plan.steps().stream()
                        .noneMatch(step -> step.is(SheddingSteps.CHOOSE)
                                && !SheddingSpec.of(step).owner().isEmpty())) {
            throw new ScriptException(
                    shedding.place(),
                    query + " reads the rows of no stream" + (terms.from().isEmpty() ? "" : " called " + terms.from())
                            + ", so it has none to shed");
        }
    }
}
