package weir.completeness.scope;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.completeness.ledger.Account;

/** A scope, with the accounts and lookbacks that it refers to. A step holds it in its parameters and its last inputs. */
public record Basis(Scope scope, List<Account> accounts, List<Lookback> lookbacks) {
    /** @param firstInput the first of the step's inputs that is the basis's */
    public static Basis of(Plan step, int firstInput) {
        Parameters parameters = step.parameters();
        var inputs =
                new ArrayDeque<>(step.inputs().subList(firstInput, step.inputs().size()));
        var accounts = new ArrayList<Account>();
        parameters.list("accounts", Parameters.class).forEach(each -> accounts.add(Account.of(each, inputs)));
        var lookbacks = new ArrayList<Lookback>();
        parameters
                .list("lookbacks", Parameters.class)
                .forEach(each -> lookbacks.add(Lookback.of(each, inputs.remove())));
        return new Basis(Scope.of(parameters.get("scope", Parameters.class)), accounts, lookbacks);
    }

    public Parameters parameters() {
        return Parameters.NONE
                .with("scope", scope.parameters())
                .with("accounts", accounts.stream().map(Account::parameters).toList())
                .with("lookbacks", lookbacks.stream().map(Lookback::parameters).toList());
    }

    /** A text that is the same for two bases that look back alike, and empty for one that does not. It is part of stored state. */
    public String looksBackBy() {
        return Stream.concat(
                        scope.parts()
                                .flatMap(part -> part.rules().stream())
                                .filter(TimeRule::looksBack)
                                .map(rule -> rule.kind().name() + " " + rule.amount()),
                        lookbacks.stream()
                                .map(lookback -> lookback.distance() + " " + lookback.standing() + " "
                                        + lookback.pinned().size() + " "
                                        + lookback.rows().schema().types()))
                .collect(Collectors.joining(", "));
    }

    /** The same, with the same state, but that its scope also has a part of which nothing is known. */
    public Basis withUnknown() {
        return new Basis(new Scope.Each(List.of(scope, new Scope.Unknown())), accounts, lookbacks);
    }

    public List<Plan> inputs() {
        return Stream.concat(
                        accounts.stream().flatMap(account -> account.inputs().stream()),
                        lookbacks.stream().map(Lookback::rows))
                .toList();
    }
}
