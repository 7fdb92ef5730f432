/** Works out from a plan which leaves and times could change a result row. */
@NullMarked
package weir.completeness.scope;

import org.jspecify.annotations.NullMarked;
