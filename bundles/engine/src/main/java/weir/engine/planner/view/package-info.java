/** Binds materialized views, and plans the selects that read them. */
@NullMarked
package weir.engine.planner.view;

import org.jspecify.annotations.NullMarked;
