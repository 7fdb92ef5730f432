/** What reading has in common across formats: from rows of cells to batches of records, with a look ahead where in doubt. */
@NullMarked
package weir.formats.row;

import org.jspecify.annotations.NullMarked;
