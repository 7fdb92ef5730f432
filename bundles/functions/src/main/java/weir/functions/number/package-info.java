/** Functions of numbers. NaN gives NaN, and any other number without a result is an error. */
@NullMarked
package weir.functions.number;

import org.jspecify.annotations.NullMarked;
