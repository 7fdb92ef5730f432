package weir.completeness.plan;

import java.util.OptionalLong;
import weir.api.algebra.Project;
import weir.api.algebra.Scan;
import weir.api.algebra.WindowStep;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.operator.Lineage;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.time.EventTime;
import weir.completeness.kinds.DeclaredEvidence;
import weir.completeness.kinds.EvidenceKindRegistry;
import weir.completeness.label.CompletenessLabelKind;
import weir.completeness.label.EmptyGroupRowsKind;
import weir.completeness.ledger.EvidenceLedgerInputs;
import weir.completeness.roster.RosterHierarchy;
import weir.completeness.scope.LabelScopeWithInputs;

/**
 * Under EMIT WHEN COMPLETE, has each window give its rows only once the evidence could reach its end. Until then no result of it can be
 * released, so none need be revised. Where the plan does not tell when that is, a window gives each row as it comes.
 */
public final class DelayWindowsForEvidenceRewrite implements Rewrite {
    private static final long NO_BOUND = EventTime.END;

    private final EvidenceKindRegistry kinds;

    public DelayWindowsForEvidenceRewrite(EvidenceKindRegistry kinds) {
        this.kinds = kinds;
    }

    @Override
    public Description describe() {
        return Description.of("delay-early-windows", "Computes no early result before the evidence could prove it.");
    }

    @Override
    public Phase phase() {
        return Phase.ANNOTATE;
    }

    @Override
    public boolean changesState() {
        return true;
    }

    @Override
    public Plan apply(Plan plan, PlanContext context) {
        OptionalLong earlyBy = plan.steps().stream()
                .filter(step -> step.is(CompletenessLabelKind.KIND))
                .flatMapToLong(label -> earliestRelease(label, kinds, context).stream())
                .max();
        return earlyBy.isEmpty() ? plan : plan.transform(step -> earlyByAtMost(step, earlyBy.getAsLong()));
    }

    private static Plan earlyByAtMost(Plan step, long most) {
        if (step.is(EmptyGroupRowsKind.KIND)) {
            return EmptyGroupRowsKind.earlyByAtMost(step, most);
        }
        return step.is(WindowStep.KIND)
                ? WindowStep.of(step).earlyByAtMost(most).plan()
                : step;
    }

    /** For a step that gives each row once, how far short of a window's end the watermark can be when it does. */
    private static OptionalLong earliestRelease(Plan label, EvidenceKindRegistry kinds, PlanContext context) {
        LabelScopeWithInputs scope = LabelScopeWithInputs.of(label, 1);
        return switch (CompletenessLabelKind.timingOf(label)) {
            case FINAL, REVISED, REVISED_WARILY -> OptionalLong.empty();
            case AT_CLOSE -> OptionalLong.of(0);
            case WHEN_COMPLETE ->
                OptionalLong.of(
                        scope.scope().parts().anyMatch(part -> part.to() != EventTime.END)
                                ? NO_BOUND
                                : scope.ledgerInputs().stream()
                                        .mapToLong(ledger -> reachPastWatermark(ledger, kinds, context))
                                        .max()
                                        .orElse(0));
        };
    }

    private static long reachPastWatermark(
            EvidenceLedgerInputs ledger, EvidenceKindRegistry kinds, PlanContext context) {
        RosterHierarchy hierarchy = ledger.hierarchy();
        if (ledger.stream().isPartitioned()
                || (hierarchy != null && serviceMayEnd(hierarchy, ledger.stream(), context))) {
            return NO_BOUND;
        }
        long reach = 0;
        for (DeclaredEvidence evidence : ledger.evidence()) {
            reach = Math.max(reach, kinds.named(evidence.kind()).reachPastLatestRow(evidence.bound()));
        }
        return EventTime.plus(reach, ledger.slack());
    }

    /** A leaf that goes out of service within a window is proved before that ends. So is one that a refreshed roster no longer has. */
    private static boolean serviceMayEnd(RosterHierarchy hierarchy, Scan stream, PlanContext context) {
        boolean refreshes =
                !stream.finite() && Scan.under(hierarchy.table()).stream().anyMatch(Scan::isRefreshed);
        return refreshes
                || !(Lineage.of(hierarchy.table(), context) instanceof Project columns
                        && Assignment.find(columns.columns(), RosterHierarchy.UNTIL)
                                .filter(until -> until instanceof Expression.Literal none && none.value() == null)
                                .isPresent());
    }
}
