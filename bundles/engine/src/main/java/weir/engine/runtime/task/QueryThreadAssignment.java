package weir.engine.runtime.task;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import weir.api.algebra.Scan;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plan.QueryDeclarations;
import weir.engine.planner.plugins.PluginRegistrySnapshot;
import weir.engine.runtime.context.RequiredPlugins;
import weir.engine.runtime.query.RunningQuery;

/**
 * Which of a job's queries share a thread. Those that read a finite stream do, so that it is read once. The others do if they would
 * stand still together anyway: they use the same services, and none waits for a sink or has a shedder or a QoS of its own.
 * One that emits changes is alone too: a pause must hold back its input, since it cannot miss a result.
 */
final class QueryThreadAssignment {
    private QueryThreadAssignment() {}

    static Collection<List<RunningQuery>> of(List<RunningQuery> queries) {
        return queries.stream()
                .collect(
                        Collectors.groupingBy(query -> keyOf(query.planned()), LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    /** Whether a query that takes over from another gets a thread of its own: if it has one anyway, or has windows to rebuild. */
    static boolean mayBeAlone(RunningQuery query) {
        Object key = keyOf(query.planned());
        return key.equals(query.name()) || (key instanceof Set && query.reach().looksBack());
    }

    private static Object keyOf(PlannedQuery query) {
        List<Scan> streams =
                query.scans().stream().filter(scan -> !scan.table()).toList();
        if (streams.isEmpty() || streams.stream().anyMatch(Scan::finite)) {
            return List.of();
        }
        if (query.sink() != null
                || query.revises()
                || !QueryDeclarations.of(query.plan()).equals(QueryDeclarations.NONE)) {
            return query.name();
        }
        PluginRegistrySnapshot plugins = query.environment().plugins();
        return query.plan().steps().stream()
                .flatMap(step -> RequiredPlugins.ofStep(step).stream())
                .map(plugins::serviceOf)
                .collect(Collectors.toSet());
    }
}
