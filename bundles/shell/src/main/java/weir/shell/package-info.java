/** Gogo commands. */
@NullMarked
package weir.shell;

import org.jspecify.annotations.NullMarked;
