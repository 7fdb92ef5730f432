/** Windows whose edges depend on their rows. */
@NullMarked
package weir.windows.rows;

import org.jspecify.annotations.NullMarked;
