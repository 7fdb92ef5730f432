/** Puts inner joins in an order in which conditions connect them. */
@NullMarked
package weir.operators.join.order;

import org.jspecify.annotations.NullMarked;
