/** {@code CREATE HIERARCHY}: which entities there are, and which of them a row comes from. */
@NullMarked
package weir.completeness.roster;

import org.jspecify.annotations.NullMarked;
