/**
 * Decides which rows a step takes together, for each {@link weir.api.algebra.RowGrouping}. A relational operator supplies a
 * {@link weir.operators.extent.WindowComputation} and a {@link weir.operators.extent.IncrementalComputation}, and knows nothing of time.
 */
@NullMarked
package weir.operators.extent;

import org.jspecify.annotations.NullMarked;
