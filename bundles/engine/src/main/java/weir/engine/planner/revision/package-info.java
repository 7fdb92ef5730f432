/** Plans a query under EMIT CHANGES so that late rows and corrections put its results right. */
@NullMarked
package weir.engine.planner.revision;

import org.jspecify.annotations.NullMarked;
