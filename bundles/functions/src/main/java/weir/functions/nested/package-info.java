/** Functions of ARRAY, ROW and MAP. They work on the column of all elements, and box no value. */
@NullMarked
package weir.functions.nested;

import org.jspecify.annotations.NullMarked;
