/** Decides which thread works when queries compete. */
@NullMarked
package weir.engine.turns;

import org.jspecify.annotations.NullMarked;
