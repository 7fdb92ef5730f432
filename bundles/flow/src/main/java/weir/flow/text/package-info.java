/** Cuts a script into declarations and boxes, and a box into its arguments. */
@NullMarked
package weir.flow.text;

import org.jspecify.annotations.NullMarked;
