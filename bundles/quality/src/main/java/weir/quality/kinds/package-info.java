/** The stock kinds of metric. */
@NullMarked
package weir.quality.kinds;

import org.jspecify.annotations.NullMarked;
