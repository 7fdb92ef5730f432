/** Binds a select, clause by clause, to a plan. */
@NullMarked
package weir.engine.planner.select;

import org.jspecify.annotations.NullMarked;
