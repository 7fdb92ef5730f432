/** Binds a select, clause by clause, to a plan. */
@NullMarked
package weir.engine.select;

import org.jspecify.annotations.NullMarked;
