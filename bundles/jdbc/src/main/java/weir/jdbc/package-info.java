/** The jdbc transport. */
@NullMarked
package weir.jdbc;

import org.jspecify.annotations.NullMarked;
