package weir.engine.planner.script;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.catalog.QueryDefinition;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plan.QueryDeclarations;

/**
 * What a script does to a session's queries.
 *
 * @param definitions by the keys of the queries' names
 * @param droppedQueries the names of earlier queries that the script drops or replaces
 * @param declares whether it has a declaration, which running queries may follow
 * @param declarations the new ones of running queries, by the keys of their names
 */
public record BoundScript(
        List<PlannedQuery> queries,
        Map<String, QueryDefinition> definitions,
        List<String> droppedQueries,
        boolean declares,
        Map<String, QueryDeclarations> declarations) {
    /** The same, but that some queries are neither dropped nor planned. */
    public BoundScript without(Predicate<PlannedQuery> staying) {
        Set<String> kept = queries.stream()
                .filter(staying)
                .map(query -> Catalog.key(query.name()))
                .collect(Collectors.toSet());
        return new BoundScript(
                queries.stream()
                        .filter(query -> !kept.contains(Catalog.key(query.name())))
                        .toList(),
                definitions,
                droppedQueries.stream()
                        .filter(name -> !kept.contains(Catalog.key(name)))
                        .toList(),
                declares,
                declarations);
    }
}
