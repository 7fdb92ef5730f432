/** The steps that label results, open empty groups and report gaps. */
@NullMarked
package weir.completeness.label;

import org.jspecify.annotations.NullMarked;
