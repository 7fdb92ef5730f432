/** Exact arithmetic on DECIMALs, and their conversions. */
@NullMarked
package weir.functions.decimal;

import org.jspecify.annotations.NullMarked;
