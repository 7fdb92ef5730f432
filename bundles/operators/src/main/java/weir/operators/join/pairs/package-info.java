/** What all joins share: the compiled condition, and the step from pairs of rows with equal keys to results. */
@NullMarked
package weir.operators.join.pairs;

import org.jspecify.annotations.NullMarked;
