/** Cells into the values of a column, whatever format they came in. */
@NullMarked
package weir.formats.value;

import org.jspecify.annotations.NullMarked;
