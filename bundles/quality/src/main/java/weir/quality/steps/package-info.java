/** The operators that append a metric's column to the rows. */
@NullMarked
package weir.quality.steps;

import org.jspecify.annotations.NullMarked;
