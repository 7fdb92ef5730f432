/** A plug-in as a stranger would write it, which no feature includes. */
@NullMarked
package weir.shifts;

import org.jspecify.annotations.NullMarked;
