/** The rewrite that turns markers and declarations into steps. */
@NullMarked
package weir.completeness.plan;

import org.jspecify.annotations.NullMarked;
