/** Formats that rows are read from and written in. */
@NullMarked
package weir.formats;

import org.jspecify.annotations.NullMarked;
