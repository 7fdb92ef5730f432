/** Reads files and pipes through a format. */
@NullMarked
package weir.files.read;

import org.jspecify.annotations.NullMarked;
