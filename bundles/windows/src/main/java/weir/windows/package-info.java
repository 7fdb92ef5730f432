/** The stock windows. */
@NullMarked
package weir.windows;

import org.jspecify.annotations.NullMarked;
