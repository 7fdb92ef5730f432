/** Puts results right after late rows and corrections, by running a plan again from an earlier state and giving the differences. */
@NullMarked
package weir.engine.runtime.revision;

import org.jspecify.annotations.NullMarked;
