/** Rosters, evidence, and labels that say whether rows could be missing. */
@NullMarked
package weir.completeness;

import org.jspecify.annotations.NullMarked;
