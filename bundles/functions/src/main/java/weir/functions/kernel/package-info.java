/** What the stock functions are made of: definitions, loops over columns, and the work that constants and dictionaries save. */
@NullMarked
package weir.functions.kernel;

import org.jspecify.annotations.NullMarked;
