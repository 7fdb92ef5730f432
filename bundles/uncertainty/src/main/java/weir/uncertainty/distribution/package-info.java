/** Distributions as mixtures of points and Gaussians, and the arithmetic of their sums. */
@NullMarked
package weir.uncertainty.distribution;

import org.jspecify.annotations.NullMarked;
