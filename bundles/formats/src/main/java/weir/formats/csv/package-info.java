/** Reading separated values: finding the header and the separator, and cutting records into cells. */
@NullMarked
package weir.formats.csv;

import org.jspecify.annotations.NullMarked;
