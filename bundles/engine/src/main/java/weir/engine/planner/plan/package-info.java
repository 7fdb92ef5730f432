/** What becomes of a bound plan: it is rewritten, explained and stored. */
@NullMarked
package weir.engine.planner.plan;

import org.jspecify.annotations.NullMarked;
