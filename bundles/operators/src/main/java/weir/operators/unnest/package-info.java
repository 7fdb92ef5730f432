/** Makes a row of each element of an array or a map. */
@NullMarked
package weir.operators.unnest;

import org.jspecify.annotations.NullMarked;
