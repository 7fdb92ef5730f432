/** Values that can be read in two ways, and how the rest of an input settles which. */
@NullMarked
package weir.formats.ambiguity;

import org.jspecify.annotations.NullMarked;
