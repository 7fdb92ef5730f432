/** What becomes of a bound plan: it is rewritten, compared and explained. */
@NullMarked
package weir.engine.planner.plan;

import org.jspecify.annotations.NullMarked;
