/** Decides which thread works when queries compete. */
@NullMarked
package weir.engine.runtime.scheduling;

import org.jspecify.annotations.NullMarked;
