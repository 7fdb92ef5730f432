package weir.completeness.watch;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import weir.api.algebra.WindowCall;
import weir.api.bind.Operand;
import weir.api.bind.PlanContext;
import weir.api.data.Schema;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.problem.ScriptException;
import weir.completeness.ledger.LedgerInputs;
import weir.completeness.scope.LabelScope;
import weir.completeness.scope.LedgerInputIndex;
import weir.completeness.scope.RowSelector;
import weir.completeness.scope.ScopeAnalyzer;
import weir.completeness.scope.ScopeTimeRule;
import weir.completeness.scope.ScopeWithInputs;

/**
 * The queries of a watch, as a plan holds them. Queries that differ only in their leaves share a shape.
 *
 * @param shapes scopes whose parts choose all leaves
 */
record WatchedQueries(List<LedgerInputs> ledgerInputs, List<LabelScope> shapes, List<WatchedQuery> queries) {
    /** @param conditions for each part of its shape, what a leaf must meet */
    record WatchedQuery(String name, int shape, List<Expression> conditions) {}

    /** @throws ScriptException for a query whose results do not come by windows of time */
    static WatchedQueries of(List<Operand> selects, PlanContext context) {
        var inputIndex = new LedgerInputIndex();
        var shapes = new LinkedHashMap<LabelScope, Integer>();
        var queries = new ArrayList<WatchedQuery>();
        for (Operand select : selects) {
            LabelScope scope = ScopeAnalyzer.ofAllRows(
                    select.plan(), inputIndex, context, select.name().place());
            if (windowOf(scope).isEmpty()) {
                throw new ScriptException(
                        select.name().place(),
                        "a watch speaks of windows, so all that a query reads of streams must step through the same ones; give each stream a window such as [TUMBLE 1 MINUTE]");
            }
            queries.add(new WatchedQuery(
                    select.name().text(),
                    shapes.computeIfAbsent(shapeOf(scope), unused -> shapes.size()),
                    scope.parts()
                            .map(part -> Expression.allOf(part.leaves().certain()))
                            .toList()));
        }
        return new WatchedQueries(inputIndex.all(), List.copyOf(shapes.keySet()), queries);
    }

    /** The window by which a scope's results come, if there is one. */
    static Optional<WindowCall> windowOf(LabelScope scope) {
        List<Optional<WindowCall>> windows = scope.parts()
                .map(part -> part.rules().stream().findFirst().map(ScopeTimeRule::window))
                .distinct()
                .toList();
        return windows.size() == 1 ? windows.get(0) : Optional.empty();
    }

    /** How far rows read back shows only in the rows, so a watch takes it to be all the way. */
    private static LabelScope shapeOf(LabelScope scope) {
        return scope.mapParts(part -> new LabelScope.StreamScope(
                part.account(),
                RowSelector.pinning(List.of()),
                part.from(),
                part.to(),
                part.rules().stream()
                        .map(rule -> rule.kind() == ScopeTimeRule.SpanChange.LOOKBACK ? ScopeTimeRule.EVER : rule)
                        .toList()));
    }

    static WatchedQueries of(Plan step) {
        ScopeWithInputs scopeWithInputs = ScopeWithInputs.of(step, 0);
        List<LabelScope> shapes = scopeWithInputs.scope().scopes();
        List<String> names = step.parameters().list("names", String.class);
        List<Long> numbers = step.parameters().list("shapes", Long.class);
        List<Expression> conditions = step.parameters().list("conditions", Expression.class);
        int[] partCounts =
                shapes.stream().mapToInt(shape -> (int) shape.parts().count()).toArray();
        var queries = new ArrayList<WatchedQuery>(names.size());
        for (int query = 0, first = 0; query < names.size(); query++) {
            int shape = Math.toIntExact(numbers.get(query));
            queries.add(
                    new WatchedQuery(names.get(query), shape, conditions.subList(first, first + partCounts[shape])));
            first += partCounts[shape];
        }
        return new WatchedQueries(scopeWithInputs.ledgerInputs(), shapes, queries);
    }

    Plan plan(String kind, Schema schema) {
        var scopeWithInputs = new ScopeWithInputs(new LabelScope.UnionScope(shapes), ledgerInputs, List.of());
        Parameters parameters = scopeWithInputs
                .parameters()
                .with("names", queries.stream().map(WatchedQuery::name).toList())
                .with(
                        "shapes",
                        queries.stream().map(query -> (long) query.shape).toList())
                .with(
                        "conditions",
                        queries.stream()
                                .flatMap(query -> query.conditions.stream())
                                .toList());
        return Plan.making(kind, parameters, scopeWithInputs.inputs(), schema);
    }
}
