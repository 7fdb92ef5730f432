/** Relations as the binder sees them, and the steps that lead from one form of relation to another. */
@NullMarked
package weir.engine.planner.relation;

import org.jspecify.annotations.NullMarked;
