/**
 * Decides which rows a step takes together, for each {@link weir.api.algebra.RowGrouping}. A relational operator supplies a
 * {@link weir.operators.relational.WholeWindowComputation} and a {@link weir.operators.relational.IncrementalComputation}, and knows nothing of time.
 */
@NullMarked
package weir.operators.relational;

import org.jspecify.annotations.NullMarked;
