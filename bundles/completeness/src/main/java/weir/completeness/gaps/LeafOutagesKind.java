package weir.completeness.gaps;

import java.util.ArrayDeque;
import java.util.List;
import weir.api.algebra.Scan;
import weir.api.bind.Arguments;
import weir.api.bind.Operand;
import weir.api.bind.PlanContext;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.property.PlanPropertyLookup;
import weir.api.property.StepPropertyDeclarer;
import weir.api.time.TimeAmount;
import weir.completeness.kinds.EvidenceDurationParser;
import weir.completeness.kinds.EvidenceKindRegistry;
import weir.completeness.ledger.EvidenceLedger;
import weir.completeness.ledger.EvidenceLedgerInputs;
import weir.completeness.roster.RosterHierarchy;

/** {@code FROM GAPS(stream)}: a row when a leaf's outage begins, and one when it ends. */
public final class LeafOutagesKind implements OperatorKind {
    public static final String KIND = "gaps";

    private static final Parameter LONGER_THAN =
            Parameter.optional("longer_than", Parameter.Kind.DURATION, "how long an outage must last to be reported");

    private static final Parameter HINDSIGHT = Parameter.withDefault(
            "hindsight",
            Parameter.Kind.BOOLEAN,
            "false",
            "whether to report too what a later loss has made void, such as a late row's millisecond");

    private final EvidenceKindRegistry kinds;

    public LeafOutagesKind(EvidenceKindRegistry kinds) {
        this.kinds = kinds;
    }

    /** The step as it runs: over its stream's account, in the place of the stream. */
    public static Plan withLedgerInputs(Plan step, PlanPropertyLookup lookup) {
        EvidenceLedgerInputs ledgerInputs = EvidenceLedgerInputs.of(step.input(), lookup);
        return Plan.making(
                KIND,
                step.parameters().with("account", ledgerInputs.parameters()),
                ledgerInputs.inputs(),
                step.schema());
    }

    @Override
    public Description describe() {
        return Description.of(
                KIND,
                "The outages of a stream's leaves.",
                Parameter.required("stream", Parameter.Kind.RELATION, "the stream"),
                LONGER_THAN,
                HINDSIGHT);
    }

    @Override
    public Plan plan(Arguments arguments, PlanContext context) {
        Operand operand = arguments.relations().get(0);
        Plan declared = RosterHierarchy.asDeclared(operand.plan(), context);
        Scan stream = RosterHierarchy.streamUnder(declared, context)
                .orElseThrow(() -> new ScriptException(
                        operand.name().place(),
                        "GAPS reads a stream's evidence, and " + operand.name().text()
                                + " is a table or a view; name a stream"));
        long least = arguments
                .values()
                .find(LONGER_THAN.name(), TimeAmount.class)
                .map(amount -> EvidenceDurationParser.of(amount, stream)
                        .orElseThrow(() -> new ScriptException(
                                arguments.placeOf(LONGER_THAN),
                                "longer_than must be " + EvidenceDurationParser.example(stream))))
                .orElse(0L);
        Schema roster =
                RosterHierarchy.under(declared).map(RosterHierarchy::columns).orElse(Schema.EMPTY);
        Type time = RosterHierarchy.timeType(stream);
        Schema own = Schema.of(
                new Field(RosterHierarchy.SINCE, time),
                new Field(RosterHierarchy.UNTIL, time),
                new Field(roster.unusedName("reason"), Type.STRING));
        return Plan.making(
                KIND,
                Parameters.NONE
                        .with(LONGER_THAN.name(), least)
                        .with(HINDSIGHT.name(), arguments.values().flag(HINDSIGHT.name()) ? true : null),
                List.of(declared),
                roster.plus(own));
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return new OutageDetector(
                new EvidenceLedger(accountOf(step), kinds, context),
                step.parameters().integer(LONGER_THAN.name()),
                step.parameters().flag(HINDSIGHT.name()),
                step.schema().types());
    }

    @Override
    public void declare(Plan step, StepPropertyDeclarer properties) {
        if (step.parameters().has("account")) {
            properties.holdsRowsBack().looksAhead(accountOf(step).lookahead(kinds, false));
        }
    }

    @Override
    public String explain(Plan step) {
        return "of " + accountOf(step).inWords();
    }

    private static EvidenceLedgerInputs accountOf(Plan step) {
        return EvidenceLedgerInputs.of(
                step.parameters().get("account", Parameters.class), new ArrayDeque<>(step.inputs()));
    }
}
