/** Runs the aggregates that CREATE AGGREGATE defines. */
@NullMarked
package weir.operators.fold;

import org.jspecify.annotations.NullMarked;
