/** The file transport. */
@NullMarked
package weir.files;

import org.jspecify.annotations.NullMarked;
