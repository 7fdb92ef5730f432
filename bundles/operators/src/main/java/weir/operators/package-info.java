/** The relational operators, and the optimiser that knows them. */
@NullMarked
package weir.operators;

import org.jspecify.annotations.NullMarked;
