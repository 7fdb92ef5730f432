package weir.engine.planner.script;

import java.util.Locale;
import weir.api.bind.QueryDeclarationKind;
import weir.api.load.SheddingDeclarationKind;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.syntax.Statement;
import weir.engine.planner.catalog.OptionVariableSubstitution;
import weir.engine.planner.plan.QueryDeclarations;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** Carries out CREATE and DROP of the declarations that are on a query. */
final class QueryDeclarationBinder {
    private QueryDeclarationBinder() {}

    /** Whether a kind of declaration may be made on a query. */
    static boolean takes(Name kind, QueryPlanningEnvironment environment) {
        return kind.is(SheddingDeclarationKind.NAME)
                || environment
                        .findPlugin(QueryDeclarationKind.class, kind.text())
                        .isPresent();
    }

    static QueryDeclarations declared(
            QueryDeclarations declarations, Statement.Declare declare, QueryPlanningEnvironment environment) {
        Name kind = declare.kind();
        String word = kind.text().toUpperCase(Locale.ROOT);
        boolean sheds = kind.is(SheddingDeclarationKind.NAME);
        if (!declare.replace() && declarations.find(kind.text()).isPresent()) {
            throw new ScriptException(
                    kind.place(),
                    declare.relation().text() + " has its " + word + " already; use CREATE OR REPLACE " + word);
        }
        Name from = declare.from();
        if (!declare.columns().isEmpty() || (from != null && !sheds)) {
            throw new ScriptException(
                    kind.place(), "CREATE " + word + " takes no columns" + (sheds ? "" : " and no FROM"));
        }
        Options options = OptionVariableSubstitution.fill(declare.options(), environment);
        var plugin = environment.requirePlugin(QueryDeclarationKind.class, kind.text(), kind.place());
        options.check(plugin.describe().parameters());
        plugin.checkOnQuery(options);
        QueryDeclarations changed = declarations.with(kind.text(), options);
        return sheds ? changed.withFrom(from == null ? "" : from.text()) : changed;
    }

    static QueryDeclarations undeclared(QueryDeclarations declarations, Statement.Undeclare undeclare) {
        Name kind = undeclare.kind();
        if (declarations.find(kind.text()).isEmpty() && !undeclare.ifExists()) {
            throw new ScriptException(
                    kind.place(),
                    undeclare.relation().text() + " has no " + kind.text().toUpperCase(Locale.ROOT) + " to drop");
        }
        QueryDeclarations left = declarations.with(kind.text(), null);
        return kind.is(SheddingDeclarationKind.NAME) ? left.withFrom("") : left;
    }

    /** Refuses a query's shedder that has found no stream in its plan. */
    static void check(QueryDeclarations declarations, String query, Plan plan, QueryPlanningEnvironment environment) {
        Options shedding = declarations.find(SheddingDeclarationKind.NAME).orElse(null);
        if (shedding != null
                && !environment.plugins().shedding(shedding.place()).isDeclaredForQueryIn(plan)) {
            throw new ScriptException(
                    shedding.place(),
                    query + " reads the rows of no stream"
                            + (declarations.from().isEmpty() ? "" : " called " + declarations.from())
                            + ", so it has none to shed");
        }
    }
}
