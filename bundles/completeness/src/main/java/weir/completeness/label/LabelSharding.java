package weir.completeness.label;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Set;
import weir.api.data.Schema;
import weir.api.operator.Sharding;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.property.PlanPropertyLookup;
import weir.completeness.kinds.EvidenceKindRegistry;
import weir.completeness.ledger.AppendWatermarkColumnKind;
import weir.completeness.ledger.EvidenceLedgerInputs;
import weir.completeness.scope.LabelScope;
import weir.completeness.scope.LabelScopeWithInputs;
import weir.completeness.scope.ScopeTimeRangeMapping;

/**
 * Divides a label step by leaf where each leaf's evidence stands alone. If a result row names a part of its leaves' key, it goes to
 * their shard. Otherwise every shard speaks of it, and their findings are merged.
 */
final class LabelSharding {
    /** The others ask for the stream's first or last row, which a shard may not have. */
    private static final Set<ScopeTimeRangeMapping.SpanChange> BOUNDED = Set.of(
            ScopeTimeRangeMapping.SpanChange.WINDOWS,
            ScopeTimeRangeMapping.SpanChange.PREVIOUS_STEP,
            ScopeTimeRangeMapping.SpanChange.BACK);

    private LabelSharding() {}

    static Sharding of(Plan label, EvidenceKindRegistry kinds, PlanPropertyLookup lookup) {
        LabelScopeWithInputs scopeWithInputs = LabelScopeWithInputs.of(label, 1);
        if (!scopeWithInputs.ledgerInputs().stream().allMatch(inputs -> inputs.isFedDirectly(lookup))) {
            return new Sharding.InStep();
        }
        if (!(scopeWithInputs.scope() instanceof LabelScope.StreamScope part)
                || lookup.properties(label.input()).isRelation()
                || !standsAlone(label, scopeWithInputs, part, kinds)) {
            return new Sharding.ByKeys(List.of(), List.of(), new Sharding.Order.Kept());
        }
        EvidenceLedgerInputs account = scopeWithInputs.ledgerInputs().get(0);
        if (!account.feed().is(AppendWatermarkColumnKind.KIND)) {
            Plan marked = AppendWatermarkColumnKind.plan(
                    account.feed(), requireNonNull(account.hierarchy()).keys());
            return new Sharding.Instead(label.withInputs(
                    List.of(label.input(), marked, label.inputs().get(2))));
        }
        List<Assignment> pins = pinsOnKeys(part, account, label.schema());
        if (pins.isEmpty()) {
            return new Sharding.Instead(MergeShardLabelsKind.plan(label));
        }
        List<Expression> ofLeaves = pins.stream().map(Assignment::expression).toList();
        return new Sharding.ByKeys(List.of(pinned(pins), ofLeaves, ofLeaves), pinned(pins), new Sharding.Order.Kept());
    }

    private static boolean standsAlone(
            Plan label, LabelScopeWithInputs scopeWithInputs, LabelScope.StreamScope part, EvidenceKindRegistry kinds) {
        EvidenceLedgerInputs account = scopeWithInputs.ledgerInputs().get(0);
        return label.inputs().size() == 3
                && account.hierarchy() != null
                && account.evidence().stream()
                        .allMatch(evidence -> kinds.named(evidence.kind()).isByLeaf())
                && part.leaves().shared() == null
                && part.rules().stream().allMatch(rule -> BOUNDED.contains(rule.kind()))
                && CompletenessLabelKind.functionsOf(label).stream().allMatch(CompletenessLabelFunction::addsUp);
    }

    /** The columns of the feed, and of the roster's table, by which a row finds its leaf. */
    static List<Expression> leafOf(EvidenceLedgerInputs account) {
        return columns(account.feed(), requireNonNull(account.hierarchy()).keys());
    }

    /** The result's columns that equal one of those. */
    static List<Assignment> pinsOnKeys(LabelScope.StreamScope part, EvidenceLedgerInputs account, Schema result) {
        return part.leaves().pins().stream()
                .filter(pin -> leafOf(account).contains(pin.expression())
                        && result.fields().contains(pin.field()))
                .toList();
    }

    static List<Expression> pinned(List<Assignment> pins) {
        return pins.stream()
                .<Expression>map(pin -> Expression.Reference.to(pin.field()))
                .toList();
    }

    static List<Expression> columns(Plan rows, List<String> names) {
        return rows.schema().select(names).fields().stream()
                .<Expression>map(Expression.Reference::to)
                .toList();
    }
}
