/** Windows whose edges depend on time alone. */
@NullMarked
package weir.windows.timed;

import org.jspecify.annotations.NullMarked;
