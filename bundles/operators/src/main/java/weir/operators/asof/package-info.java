/** The join of each row with the nearest row of another input. */
@NullMarked
package weir.operators.asof;

import org.jspecify.annotations.NullMarked;
