/** Sets of times. */
@NullMarked
package weir.completeness.time;

import org.jspecify.annotations.NullMarked;
