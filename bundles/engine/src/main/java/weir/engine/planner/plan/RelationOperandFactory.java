package weir.engine.planner.plan;

import weir.api.algebra.Scan;
import weir.api.bind.Operand;
import weir.api.plan.Plan;
import weir.api.syntax.Name;

/** Makes the operands that declarations and operators are given. */
public final class RelationOperandFactory {
    private RelationOperandFactory() {}

    public static Operand of(Name name, Plan plan) {
        return new Operand(name, plan, Scan.readsOnlyTables(plan));
    }
}
