/** A query while it runs: its status, its figures, and what it gives up when it stops. */
@NullMarked
package weir.engine.runtime.query;

import org.jspecify.annotations.NullMarked;
