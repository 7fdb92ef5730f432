/** Functions of time, in the script's zone. None reads the clock. */
@NullMarked
package weir.functions.time;

import org.jspecify.annotations.NullMarked;
