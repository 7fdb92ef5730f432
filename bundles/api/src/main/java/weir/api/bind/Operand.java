package weir.api.bind;

import weir.api.algebra.Scan;
import weir.api.plan.Plan;
import weir.api.syntax.Name;

/** A relation that a declaration or an operator names, and its plan. */
public record Operand(Name name, Plan plan) {
    /** Whether it reads tables alone, so that all its rows come before any stream's. */
    public boolean isTable() {
        return Scan.readsOnlyTables(plan);
    }
}
