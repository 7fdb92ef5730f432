/** Writes results to a folder of numbered files, each of which shows only once it is whole. */
@NullMarked
package weir.files.parts;

import org.jspecify.annotations.NullMarked;
