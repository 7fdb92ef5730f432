/** Reads and checks the sizes among the arguments of a window. */
@NullMarked
package weir.windows.size;

import org.jspecify.annotations.NullMarked;
