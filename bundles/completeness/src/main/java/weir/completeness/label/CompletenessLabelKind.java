package weir.completeness.label;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.data.Schema;
import weir.api.operator.Lineage;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Sharding;
import weir.api.plan.CommonParameters;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.property.PlanPropertyLookup;
import weir.api.property.StepPropertyDeclarer;
import weir.completeness.evaluation.ScopeCoverageEvaluator;
import weir.completeness.kinds.EvidenceKindRegistry;
import weir.completeness.ledger.EvidenceLedgerInputs;
import weir.completeness.scope.LabelScopeWithInputs;

/** Adds labels to result rows. Its first input is the rows, and the others are those of its {@link LabelScopeWithInputs}. */
public final class CompletenessLabelKind implements OperatorKind {
    public static final String KIND = "label";
    static final String FUNCTIONS = "functions";

    /** When a row is given. */
    public enum LabelTiming {
        /** Once all its evidence has come. */
        FINAL,
        /** At once, and again whenever its label changes. */
        REVISED,
        /** The same, but never as COMPLETE before its window closes, since an earlier step may hold rows of it back. */
        REVISED_WARILY,

        /** Once: as soon as it is complete, or else when its window closes. */
        WHEN_COMPLETE,
        /** Once, when its window closes, since evidence could overtake rows that an earlier step holds back. */
        AT_CLOSE;

        boolean revises() {
            return this == REVISED || this == REVISED_WARILY;
        }
    }

    private final EvidenceKindRegistry kinds;

    public CompletenessLabelKind(EvidenceKindRegistry kinds) {
        this.kinds = kinds;
    }

    /** @param columns one for each function */
    public static Plan plan(
            Plan rows,
            LabelScopeWithInputs scopeWithInputs,
            LabelTiming timing,
            List<CompletenessLabelFunction> functions,
            Schema columns) {
        Parameters parameters = scopeWithInputs
                .parameters()
                .with("mode", timing.name())
                .with(
                        FUNCTIONS,
                        functions.stream().map(CompletenessLabelFunction::name).toList());
        return Plan.carrying(
                KIND,
                parameters,
                Stream.concat(Stream.of(rows), scopeWithInputs.inputs().stream())
                        .toList(),
                columns);
    }

    @Override
    public Description describe() {
        return Description.of(KIND, "Each result row with what is known of its completeness.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        LabelScopeWithInputs scopeWithInputs = LabelScopeWithInputs.of(step, 1);
        var evaluator = new ScopeCoverageEvaluator(
                step.parameters().flag(CommonParameters.OUTDATED) ? scopeWithInputs.withUnknown() : scopeWithInputs,
                step.input().schema(),
                kinds,
                context);
        List<CompletenessLabelFunction> functions = functionsOf(step);
        LabelTiming timing = timingOf(step);
        return timing == LabelTiming.FINAL
                ? new FinalLabelOperator(step, context, evaluator, (coverage, columns) -> {
                    for (int index = 0; index < columns.length; index++) {
                        functions.get(index).addTo(columns[index], coverage);
                    }
                })
                : new EarlyLabelOperator(step, evaluator, functions, timing, context);
    }

    @Override
    public Lineage lineage(Plan step) {
        return new Lineage.RowByRow();
    }

    /** A row that is given early is given again when its label changes. */
    @Override
    public void declare(Plan step, StepPropertyDeclarer properties) {
        boolean estimates = functionsOf(step).contains(CompletenessLabelFunction.MISSING_ROWS);
        LabelScopeWithInputs.of(step, 1)
                .ledgerInputs()
                .forEach(ledger -> properties.looksAhead(ledger.lookahead(kinds, estimates)));
        if (properties.input(0).earlyBy().isPresent()) {
            properties.retracts(true);
        }
    }

    /** The judge sees for itself whether it looks back as its forerunner did. */
    @Override
    public Plan stateBearing(Plan step) {
        LabelScopeWithInputs scopeWithInputs = LabelScopeWithInputs.of(step, 1);
        return step.withInputs(step.inputs()
                        .subList(
                                0,
                                step.inputs().size()
                                        - scopeWithInputs.lookbacks().size()
                                        - scopeWithInputs.tables().size()))
                .withParameters(step.parameters()
                        .with("scope", null)
                        .with("lookbacks", null)
                        .with(CommonParameters.OUTDATED, null));
    }

    @Override
    public Sharding sharding(Plan step, PlanPropertyLookup lookup) {
        return timingOf(step) == LabelTiming.FINAL ? LabelSharding.of(step, kinds, lookup) : new Sharding.InStep();
    }

    @Override
    public MomentHandling momentHandling(Plan step) {
        return timingOf(step) == LabelTiming.FINAL ? MomentHandling.UNKNOWN : MomentHandling.READ;
    }

    @Override
    public String explain(Plan step) {
        String when = switch (timingOf(step)) {
            case FINAL -> "";
            case REVISED -> ", revised until each window closes";
            case REVISED_WARILY ->
                ", revised until each window closes, and not complete before, since a step holds rows back";
            case WHEN_COMPLETE -> ", giving each row as soon as it is complete";
            case AT_CLOSE -> ", giving no row early, since a sort, a union or an inner window holds rows back";
        };
        List<EvidenceLedgerInputs> ledgerInputs =
                LabelScopeWithInputs.of(step, 1).ledgerInputs();
        return (ledgerInputs.isEmpty()
                        ? "with no stream to ask about"
                        : ledgerInputs.stream()
                                .map(EvidenceLedgerInputs::inWords)
                                .collect(Collectors.joining("; ", "from ", "")))
                + when;
    }

    @Override
    public boolean growsWithoutBound(Plan step) {
        return LabelScopeWithInputs.of(step, 1).scope().reachesAllTheWayBack();
    }

    public static LabelTiming timingOf(Plan step) {
        return LabelTiming.valueOf(step.parameters().text("mode"));
    }

    static List<CompletenessLabelFunction> functionsOf(Plan step) {
        return step.parameters().list(FUNCTIONS, String.class).stream()
                .map(CompletenessLabelFunction::valueOf)
                .toList();
    }
}
