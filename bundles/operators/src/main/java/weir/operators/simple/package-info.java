/** The operators that need no extent. */
@NullMarked
package weir.operators.simple;

import org.jspecify.annotations.NullMarked;
