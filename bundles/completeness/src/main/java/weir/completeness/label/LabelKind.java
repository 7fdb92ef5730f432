package weir.completeness.label;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.data.Schema;
import weir.api.operator.Lineage;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Sharding;
import weir.api.plan.CommonParameters;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.completeness.evaluation.ScopeEvaluator;
import weir.completeness.kinds.EvidenceKinds;
import weir.completeness.ledger.LedgerInputs;
import weir.completeness.scope.ScopeWithInputs;

/** Adds labels to result rows. Its first input is the rows, and the others are those of its {@link ScopeWithInputs}. */
public final class LabelKind implements OperatorKind {
    public static final String KIND = "label";
    static final String FUNCTIONS = "functions";

    /** When a row is given. */
    public enum Mode {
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

    private final EvidenceKinds kinds;

    public LabelKind(EvidenceKinds kinds) {
        this.kinds = kinds;
    }

    /** @param columns one for each function */
    public static Plan plan(Plan rows, ScopeWithInputs basis, Mode mode, List<LabelFunction> functions, Schema columns) {
        Parameters parameters = basis.parameters()
                .with("mode", mode.name())
                .with(FUNCTIONS, functions.stream().map(LabelFunction::name).toList());
        return Plan.carrying(
                KIND,
                parameters,
                Stream.concat(Stream.of(rows), basis.inputs().stream()).toList(),
                columns);
    }

    @Override
    public Description describe() {
        return Description.of(KIND, "Each result row with what is known of its completeness.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        ScopeWithInputs basis = ScopeWithInputs.of(step, 1);
        var judge = new ScopeEvaluator(
                step.parameters().flag(CommonParameters.OUTDATED) ? basis.withUnknown() : basis,
                step.input().schema(),
                kinds,
                context);
        List<LabelFunction> functions = functionsOf(step);
        Mode mode = Mode.valueOf(step.parameters().text("mode"));
        return mode == Mode.FINAL
                ? new FinalLabelOperator(step, judge, verdict -> LabelFunction.valuesOf(functions, verdict))
                : new EarlyLabelOperator(step, judge, functions, mode);
    }

    @Override
    public Lineage lineage(Plan step) {
        return new Lineage.RowByRow();
    }

    /** The judge sees for itself whether it looks back as its forerunner did. */
    @Override
    public Plan stateBearing(Plan step) {
        ScopeWithInputs basis = ScopeWithInputs.of(step, 1);
        return step.withInputs(step.inputs()
                        .subList(0, step.inputs().size() - basis.lookbacks().size()))
                .withParameters(step.parameters()
                        .with("scope", null)
                        .with("lookbacks", null)
                        .with(CommonParameters.OUTDATED, null));
    }

    @Override
    public Sharding sharding(Plan step) {
        return Mode.valueOf(step.parameters().text("mode")) == Mode.FINAL
                ? LabelSharding.of(step, kinds)
                : new Sharding.InStep();
    }

    @Override
    public String explain(Plan step) {
        String when = switch (Mode.valueOf(step.parameters().text("mode"))) {
            case FINAL -> "";
            case REVISED -> ", revised until each window closes";
            case REVISED_WARILY ->
                ", revised until each window closes, and not complete before, since a step holds rows back";
            case WHEN_COMPLETE -> ", giving each row as soon as it is complete";
            case AT_CLOSE -> ", giving no row early, since a sort, a union or an inner window holds rows back";
        };
        List<LedgerInputs> accounts = ScopeWithInputs.of(step, 1).accounts();
        return (accounts.isEmpty()
                        ? "with no stream to ask about"
                        : accounts.stream().map(LedgerInputs::inWords).collect(Collectors.joining("; ", "from ", "")))
                + when;
    }

    @Override
    public boolean growsWithoutBound(Plan step) {
        return ScopeWithInputs.of(step, 1).scope().reachesAllTheWayBack();
    }

    static List<LabelFunction> functionsOf(Plan step) {
        return step.parameters().list(FUNCTIONS, String.class).stream()
                .map(LabelFunction::valueOf)
                .toList();
    }
}
