package weir.completeness.plan;

import java.util.ArrayList;
import java.util.List;
import weir.api.algebra.Aggregate;
import weir.api.algebra.RowGrouping;
import weir.api.algebra.Union;
import weir.api.bind.PlanContext;
import weir.api.data.Schema;
import weir.api.plan.Assignment;
import weir.api.plan.Plan;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.completeness.label.EmptyGroupRowsKind;
import weir.completeness.scope.LabelScope;
import weir.completeness.scope.LabelScopeAnalyzer;
import weir.completeness.scope.LabelScopeWithInputs;
import weir.completeness.scope.ScopeTimeRangeMapping;

/** Replaces INCLUDE EMPTY with an input that opens the groups. */
final class IncludeEmptyRewrite {
    private IncludeEmptyRewrite() {}

    static Plan open(Aggregate aggregate, Place place, PlanContext context) {
        LabelScopeWithInputs scopeWithInputs = LabelScopeAnalyzer.ofGroups(aggregate, context, place);
        Schema keys =
                new Schema(aggregate.keys().stream().map(Assignment::field).toList());
        List<LabelScope.StreamScope> parts = partsOf(scopeWithInputs.scope(), keys.names());
        if (parts.isEmpty()) {
            throw new ScriptException(
                    place,
                    keys.size() == 0
                            ? "INCLUDE EMPTY needs a stream, whose first and last rows say which windows there are"
                            : "INCLUDE EMPTY takes its groups from the roster, so GROUP BY may list roster columns alone; declare them with CREATE HIERARCHY, or leave the others out");
        }
        long earlyBy = context.properties(aggregate.input()).earlyBy().orElse(0);
        var openings = new ArrayList<Plan>();
        for (LabelScope.StreamScope part : parts) {
            ScopeTimeRangeMapping.SpanChange first = part.rules().isEmpty()
                    ? ScopeTimeRangeMapping.SpanChange.EVER
                    : part.rules().get(0).kind();
            boolean timed = first == ScopeTimeRangeMapping.SpanChange.WINDOWS
                    && aggregate.bounds().size() == 2;
            if (aggregate.extent() != RowGrouping.WHOLE && !timed) {
                throw new ScriptException(
                        place,
                        "INCLUDE EMPTY needs windows that are there without any row; use one that steps by time, such as [TUMBLE 1 MINUTE]");
            }
            openings.add(EmptyGroupRowsKind.plan(
                    part, scopeWithInputs.ledgerInputs().get(part.account()), aggregate.bounds(), keys, earlyBy));
        }
        List<Plan> distinct = openings.stream().distinct().toList();
        return aggregate
                .openedBy(
                        distinct.size() == 1
                                ? distinct.get(0)
                                : new Union(distinct, distinct.get(0).schema()).plan())
                .plan();
    }

    /** The parts that list all the groups: each input's of a union, and one side's of a join. */
    private static List<LabelScope.StreamScope> partsOf(LabelScope scope, List<String> keys) {
        if (scope instanceof LabelScope.StreamScope part) {
            return part.leaves().pins().stream().map(Assignment::name).toList().containsAll(keys)
                    ? List.of(part)
                    : List.of();
        }
        List<List<LabelScope.StreamScope>> inner = scope.scopes().stream()
                .filter(each -> !each.equals(LabelScope.ofTables()))
                .map(each -> partsOf(each, keys))
                .toList();
        if (scope instanceof LabelScope.JoinScope) {
            return inner.stream().filter(parts -> !parts.isEmpty()).findFirst().orElse(List.of());
        }
        return inner.contains(List.of())
                ? List.of()
                : inner.stream().flatMap(List::stream).toList();
    }
}
