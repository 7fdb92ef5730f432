/** Follows files as they grow and are rotated. */
@NullMarked
package weir.files.tail;

import org.jspecify.annotations.NullMarked;
