package weir.completeness.watch;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weir.api.bind.Operand;
import weir.api.bind.PlanContext;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.completeness.scope.EvidenceLedgerInputIndex;
import weir.completeness.scope.LabelScope;
import weir.completeness.scope.LabelScopeAnalyzer;
import weir.completeness.scope.ScopeRowSelector;
import weir.completeness.scope.ScopeTimeRangeMapping;
import weir.completeness.watch.WatchedQueries.QueryTemplate;
import weir.completeness.watch.WatchedQueries.WatchedQuery;
import weir.support.script.PlanTemplateWithConstants;

/** Works out the scope of each query of a watch, or once for all that share a plan. */
final class WatchedQueryFinder {
    private static final int MOST_KEPT = 4096;

    /** The scope of a plan with placeholders. */
    private static final class SharedScope {
        final LabelScope scope;
        final List<Expression> conditions;
        final int[] ledgers;
        final boolean onlyChoosesLeaves;

        /** Made for the first query that it fits. */
        @Nullable
        QueryTemplate template;

        SharedScope(LabelScope scope, boolean onlyChoosesLeaves) {
            this.scope = scope;
            this.onlyChoosesLeaves = onlyChoosesLeaves;
            ledgers = scope.parts().mapToInt(LabelScope.StreamScope::account).toArray();
            conditions = conditionsOf(scope).stream()
                    .map(condition -> PlanTemplateWithConstants.replace(condition, WatchedQueries::constant))
                    .toList();
        }

        /** Parts that some constants make equal would count as one. */
        boolean fits(List<Object> constants) {
            if (!onlyChoosesLeaves || conditions.size() == 1) {
                return onlyChoosesLeaves;
            }
            var filled = new HashSet<Map.Entry<Integer, Set<Expression>>>();
            for (int part = 0; part < ledgers.length; part++) {
                Expression condition = WatchedQueries.fill(conditions.get(part), constants);
                if (!filled.add(Map.entry(ledgers[part], Set.copyOf(condition.conjuncts())))) {
                    return false;
                }
            }
            return true;
        }
    }

    private final PlanContext context;
    private final EvidenceLedgerInputIndex inputIndex = new EvidenceLedgerInputIndex();
    private final Map<LabelScope, Integer> shapes = new LinkedHashMap<>();
    private final List<QueryTemplate> templates = new ArrayList<>();
    private final IdentityHashMap<Plan, SharedScope> shared = new IdentityHashMap<>();

    private WatchedQueryFinder(PlanContext context) {
        this.context = context;
    }

    /** @throws ScriptException for a query whose results do not come by windows of time */
    static WatchedQueries find(List<Operand> selects, PlanContext context) {
        var finder = new WatchedQueryFinder(context);
        var queries = new ArrayList<WatchedQuery>(selects.size());
        for (Operand select : selects) {
            queries.add(PlanTemplateWithConstants.of(select.plan())
                    .map(templated -> finder.sharing(select.name(), templated))
                    .orElseGet(() -> finder.alone(select.name(), select.plan())));
        }
        return new WatchedQueries(
                finder.inputIndex.all(), List.copyOf(finder.shapes.keySet()), finder.templates, queries);
    }

    private WatchedQuery sharing(Name name, PlanTemplateWithConstants templated) {
        if (shared.size() > MOST_KEPT) {
            shared.clear();
        }
        List<Object> constants = templated.constants();
        SharedScope known = shared.computeIfAbsent(templated.template(), plan -> {
            LabelScope scope = scopeOf(plan, name.place());
            return new SharedScope(scope, onlyChooseLeaves(constants, scope));
        });
        if (!known.fits(constants)) {
            return alone(name, templated.filled());
        }
        if (known.template == null) {
            known.template = add(known.scope, known.conditions, constants.size());
        }
        return new WatchedQuery(name.text(), known.template, constants);
    }

    private WatchedQuery alone(Name name, Plan plan) {
        LabelScope scope = scopeOf(plan, name.place());
        return new WatchedQuery(name.text(), add(scope, conditionsOf(scope), 0), List.of());
    }

    private LabelScope scopeOf(Plan plan, Place place) {
        LabelScope scope = LabelScopeAnalyzer.ofAllRows(plan, inputIndex, context, place);
        if (WatchedQueries.windowOf(scope).isEmpty()) {
            throw new ScriptException(
                    place,
                    "a watch speaks of windows, so all that a query reads of streams must step through the same ones; give each stream a window such as [TUMBLE 1 MINUTE]");
        }
        return scope;
    }

    /** A number may bound logical time, and a condition on a period is part of the shape. */
    private boolean onlyChooseLeaves(List<Object> constants, LabelScope scope) {
        boolean mayBoundTime = constants.stream().anyMatch(Long.class::isInstance)
                && inputIndex.all().stream().anyMatch(inputs -> inputs.stream().hasLogicalTime());
        return !mayBoundTime
                && shapeOf(scope).parameters().expressions().stream()
                        .flatMap(expression -> expression.parts().stream())
                        .allMatch(part ->
                                PlanTemplateWithConstants.numberOf(part) == PlanTemplateWithConstants.NO_PLACEHOLDER);
    }

    private QueryTemplate add(LabelScope scope, List<Expression> conditions, int constantCount) {
        int shape = shapes.computeIfAbsent(shapeOf(scope), unused -> shapes.size());
        var template = new QueryTemplate(templates.size(), shape, conditions, constantCount);
        templates.add(template);
        return template;
    }

    private static List<Expression> conditionsOf(LabelScope scope) {
        return scope.parts()
                .map(part -> Expression.allOf(part.leaves().certain()))
                .toList();
    }

    /** How far rows read back shows only in the rows, so a watch takes it to be all the way. */
    private static LabelScope shapeOf(LabelScope scope) {
        return scope.mapParts(part -> new LabelScope.StreamScope(
                part.account(),
                ScopeRowSelector.pinning(List.of()),
                part.from(),
                part.to(),
                part.rules().stream()
                        .map(rule -> rule.kind() == ScopeTimeRangeMapping.SpanChange.LOOKBACK
                                ? ScopeTimeRangeMapping.EVER
                                : rule)
                        .toList()));
    }
}
