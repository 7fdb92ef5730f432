/** Finds the records in JSON, whether they stand on lines or in an array, and the declared paths in each. */
@NullMarked
package weir.formats.json;

import org.jspecify.annotations.NullMarked;
