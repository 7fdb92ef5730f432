/**
 * Aggregates of rows that come and go, by merging alone, so that a value which has left leaves no rounding behind. The merges for a batch
 * are first planned, and then each accumulator does them in one loop.
 */
@NullMarked
package weir.operators.sliding;

import org.jspecify.annotations.NullMarked;
