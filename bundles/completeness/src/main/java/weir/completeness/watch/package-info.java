/** Watching the completeness of many queries without running them: evidence is promoted once, and reaches only the queries that it
 * concerns. */
@NullMarked
package weir.completeness.watch;

import org.jspecify.annotations.NullMarked;
