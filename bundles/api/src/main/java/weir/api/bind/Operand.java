package weir.api.bind;

import weir.api.plan.Plan;
import weir.api.syntax.Name;

/**
 * A relation that a declaration or an operator names, and its plan.
 *
 * @param isTable whether it reads tables alone, so that all its rows come before any stream's
 */
public record Operand(Name name, Plan plan, boolean isTable) {}
