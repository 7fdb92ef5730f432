/**
 * Decides which rows a step takes together, for each {@link weir.api.algebra.Extent}. A relational operator supplies a
 * {@link weir.operators.extent.Gathering} and a {@link weir.operators.extent.Standing}, and knows nothing of time.
 */
@NullMarked
package weir.operators.extent;

import org.jspecify.annotations.NullMarked;
