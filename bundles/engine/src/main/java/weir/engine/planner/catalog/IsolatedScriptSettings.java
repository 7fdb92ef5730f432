package weir.engine.planner.catalog;

import java.util.List;
import weir.api.plugin.Options;
import weir.api.syntax.Statement;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** The settings of an isolated script: one whose SETs end with it, and which sees no other's. */
final class IsolatedScriptSettings {
    private final List<Statement> statements;
    private final Options defaults;
    private final Options fixed;

    /** @param fixed those that win over any SET */
    IsolatedScriptSettings(List<Statement> statements, Options defaults, Options fixed) {
        this.statements = statements;
        this.defaults = defaults;
        this.fixed = fixed;
    }

    /** An environment with the settings that hold at a statement. */
    QueryPlanningEnvironment at(int index, QueryPlanningEnvironment any) {
        return under(setBefore(index, any), any);
    }

    /**
     * The same for a definition that another script uses. A SET that follows it counts too, up to the script's next query, unless one
     * before it has set that key. So the other script reads it as that query does.
     */
    QueryPlanningEnvironment ofDefinition(int index, QueryPlanningEnvironment any) {
        int query = index;
        while (query < statements.size() && !(statements.get(query) instanceof Statement.CreateQuery)) {
            query++;
        }
        Options all = setBefore(query, any);
        for (Options.Entry earlier : setBefore(index, any).entries()) {
            all = defaults.entries().contains(earlier) ? all : all.with(earlier);
        }
        return under(all, any);
    }

    /** An environment with some settings, and the fixed ones over those. */
    QueryPlanningEnvironment under(Options settings, QueryPlanningEnvironment any) {
        return any.with(fixed).under(settings);
    }

    private Options setBefore(int index, QueryPlanningEnvironment any) {
        Options settings = defaults;
        for (Statement statement : statements.subList(0, index)) {
            if (statement instanceof Statement.Setting set) {
                settings = settings.with(
                        OptionVariableSubstitution.fill(Options.NONE.with(set.entry()), under(settings, any))
                                .entries()
                                .get(0));
            }
        }
        return settings;
    }
}
