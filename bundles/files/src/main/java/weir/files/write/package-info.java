/** Writes results to a file, commit by commit. */
@NullMarked
package weir.files.write;

import org.jspecify.annotations.NullMarked;
