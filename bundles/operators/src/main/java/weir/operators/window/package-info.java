/** Runs the windows that bundles provide. */
@NullMarked
package weir.operators.window;

import org.jspecify.annotations.NullMarked;
