package weir.completeness.scope;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weir.api.plan.Plan;
import weir.api.property.PropertyLookup;
import weir.completeness.ledger.LedgerInputs;

/** Numbers the accounts that some scopes refer to. */
public final class LedgerInputIndex {
    private final List<LedgerInputs> all = new ArrayList<>();
    private final Map<Plan, Integer> numbers = new HashMap<>();

    /** The number of the account of a stream with its declarations. */
    int numberOf(Plan declared, PropertyLookup lookup) {
        return numbers.computeIfAbsent(declared, unused -> {
            LedgerInputs ledgerInputs = LedgerInputs.of(declared, lookup);
            if (!all.contains(ledgerInputs)) {
                all.add(ledgerInputs);
            }
            return all.indexOf(ledgerInputs);
        });
    }

    LedgerInputs get(int number) {
        return all.get(number);
    }

    public List<LedgerInputs> all() {
        return List.copyOf(all);
    }
}
