/** The generator of the transit example's data. */
@NullMarked
package weir.transit;

import org.jspecify.annotations.NullMarked;
