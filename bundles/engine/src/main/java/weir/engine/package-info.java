/** Catalog, binder, planner, intake and scheduler. */
@NullMarked
package weir.engine;

import org.jspecify.annotations.NullMarked;
