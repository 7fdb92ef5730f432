/** Functions of BYTES: to and from text, and the numbers that a payload holds. */
@NullMarked
package weir.functions.bytes;

import org.jspecify.annotations.NullMarked;
