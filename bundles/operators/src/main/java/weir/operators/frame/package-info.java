/** Aggregates and values of each row's frame, as calls with OVER ask for them. */
@NullMarked
package weir.operators.frame;

import org.jspecify.annotations.NullMarked;
