/** What can be told from a plan, for the operators and the optimiser alike. */
@NullMarked
package weir.operators.plan;

import org.jspecify.annotations.NullMarked;
