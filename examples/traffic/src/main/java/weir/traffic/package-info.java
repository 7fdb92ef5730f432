/** Generates the traffic example's messages. */
@NullMarked
package weir.traffic;

import org.jspecify.annotations.NullMarked;
