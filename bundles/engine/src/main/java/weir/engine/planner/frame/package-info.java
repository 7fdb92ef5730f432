/** Binds the calls with OVER that read a frame of rows, and plans their steps. */
@NullMarked
package weir.engine.planner.frame;

import org.jspecify.annotations.NullMarked;
