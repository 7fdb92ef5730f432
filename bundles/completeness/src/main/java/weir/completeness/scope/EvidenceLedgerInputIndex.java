package weir.completeness.scope;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weir.api.plan.Plan;
import weir.api.property.PlanPropertyLookup;
import weir.completeness.ledger.EvidenceLedgerInputs;

/** Numbers the accounts that some scopes refer to. */
public final class EvidenceLedgerInputIndex {
    private final List<EvidenceLedgerInputs> all = new ArrayList<>();
    private final Map<Plan, Integer> numbers = new HashMap<>();

    /** The number of the account of a stream with its declarations. */
    int numberOf(Plan declared, PlanPropertyLookup lookup) {
        return numbers.computeIfAbsent(declared, unused -> {
            EvidenceLedgerInputs ledgerInputs = EvidenceLedgerInputs.of(declared, lookup);
            if (!all.contains(ledgerInputs)) {
                all.add(ledgerInputs);
            }
            return all.indexOf(ledgerInputs);
        });
    }

    EvidenceLedgerInputs get(int number) {
        return all.get(number);
    }

    public List<EvidenceLedgerInputs> all() {
        return List.copyOf(all);
    }
}
