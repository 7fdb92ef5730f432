/** A catalog and its plans as bytes. */
@NullMarked
package weir.engine.planner.stored;

import org.jspecify.annotations.NullMarked;
