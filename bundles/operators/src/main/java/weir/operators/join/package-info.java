/** Joins, by hashing where the condition has an equality between the two sides. */
@NullMarked
package weir.operators.join;

import org.jspecify.annotations.NullMarked;
