/** Timestamps as files spell them. */
@NullMarked
package weir.formats.time;

import org.jspecify.annotations.NullMarked;
