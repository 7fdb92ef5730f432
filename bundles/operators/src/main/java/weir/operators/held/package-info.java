/** The containers in which operators hold rows. */
@NullMarked
package weir.operators.held;

import org.jspecify.annotations.NullMarked;
