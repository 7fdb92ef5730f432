/** Derives the properties of plans from what their steps declare. It is the one place that tells steps apart by name to do so. */
@NullMarked
package weir.engine.planner.property;

import org.jspecify.annotations.NullMarked;
