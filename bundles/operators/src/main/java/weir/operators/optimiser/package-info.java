/** The rewrites that make a plan cheaper to run. None changes its results. */
@NullMarked
package weir.operators.optimiser;

import org.jspecify.annotations.NullMarked;
