package weir.completeness.scope;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weir.api.plan.Plan;
import weir.completeness.ledger.Account;

/** Numbers the accounts that some scopes refer to. */
public final class Accounts {
    private final List<Account> all = new ArrayList<>();
    private final Map<Plan, Integer> numbers = new HashMap<>();

    /** The number of the account of a stream with its declarations. */
    int numberOf(Plan declared) {
        return numbers.computeIfAbsent(declared, unused -> {
            Account account = Account.of(declared);
            if (!all.contains(account)) {
                all.add(account);
            }
            return all.indexOf(account);
        });
    }

    Account get(int number) {
        return all.get(number);
    }

    public List<Account> all() {
        return List.copyOf(all);
    }
}
