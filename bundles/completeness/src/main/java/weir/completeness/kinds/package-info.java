/** {@code CREATE COMPLETENESS}, and the stock kinds of evidence. */
@NullMarked
package weir.completeness.kinds;

import org.jspecify.annotations.NullMarked;
