/** Sorting, numbering and limits. */
@NullMarked
package weir.operators.rank;

import org.jspecify.annotations.NullMarked;
