package weir.completeness.scope;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.completeness.ledger.EvidenceLedgerInputs;

/** A scope, with the accounts, lookbacks and tables of {@link TablePeriods} that it refers to. A step holds it in its parameters and its last inputs. */
public record LabelScopeWithInputs(
        LabelScope scope,
        List<EvidenceLedgerInputs> ledgerInputs,
        List<LabelLookbackInput> lookbacks,
        List<Plan> tables) {

    /** One that reads nothing but its accounts. */
    public LabelScopeWithInputs(LabelScope scope, List<EvidenceLedgerInputs> ledgerInputs) {
        this(scope, ledgerInputs, List.of(), List.of());
    }

    /** @param firstInput the first of the step's inputs that is the basis's */
    public static LabelScopeWithInputs of(Plan step, int firstInput) {
        Parameters parameters = step.parameters();
        var inputs =
                new ArrayDeque<>(step.inputs().subList(firstInput, step.inputs().size()));
        var ledgerInputs = new ArrayList<EvidenceLedgerInputs>();
        parameters
                .list("accounts", Parameters.class)
                .forEach(each -> ledgerInputs.add(EvidenceLedgerInputs.of(each, inputs)));
        var lookbacks = new ArrayList<LabelLookbackInput>();
        parameters
                .list("lookbacks", Parameters.class)
                .forEach(each -> lookbacks.add(LabelLookbackInput.of(each, inputs.remove())));
        return new LabelScopeWithInputs(
                LabelScope.of(parameters.get("scope", Parameters.class)), ledgerInputs, lookbacks, List.copyOf(inputs));
    }

    public Parameters parameters() {
        return Parameters.NONE
                .with("scope", scope.parameters())
                .with(
                        "accounts",
                        ledgerInputs.stream()
                                .map(EvidenceLedgerInputs::parameters)
                                .toList())
                .with(
                        "lookbacks",
                        lookbacks.stream().map(LabelLookbackInput::parameters).toList());
    }

    /** A text that is the same for two bases that look back alike, and empty for one that does not. It is part of stored state. */
    public String looksBackBy() {
        return Stream.of(
                        scope.parts()
                                .flatMap(part -> part.rules().stream())
                                .filter(ScopeTimeRangeMapping::readsOtherTimes)
                                .map(rule -> rule.kind().name() + " " + rule.amount()),
                        lookbacks.stream()
                                .map(lookback -> lookback.distance() + " " + lookback.standing() + " "
                                        + lookback.pinned().size() + " "
                                        + lookback.rows().schema().types()),
                        tables.stream().map(table -> "table " + table.schema().fields()))
                .flatMap(texts -> texts)
                .collect(Collectors.joining(", "));
    }

    /** The same, with the same state, but that its scope also has a part of which nothing is known. */
    public LabelScopeWithInputs withUnknown() {
        return new LabelScopeWithInputs(
                new LabelScope.JoinScope(List.of(scope, new LabelScope.UndeclaredScope())),
                ledgerInputs,
                lookbacks,
                tables);
    }

    public List<Plan> inputs() {
        return Stream.of(
                        ledgerInputs.stream().flatMap(account -> account.inputs().stream()),
                        lookbacks.stream().map(LabelLookbackInput::rows),
                        tables.stream())
                .flatMap(plans -> plans)
                .toList();
    }
}
