/** Turns the subqueries in expressions, LATERAL, and SEMI and ANTI joins into joins of plans that stand alone. */
@NullMarked
package weir.engine.planner.subquery;

import org.jspecify.annotations.NullMarked;
