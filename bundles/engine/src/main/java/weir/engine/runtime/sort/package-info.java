/** Sorts rows by time within a memory budget, on disk where they need more. */
@NullMarked
package weir.engine.runtime.sort;

import org.jspecify.annotations.NullMarked;
