/** Rows as text: CSV, JSON, and a table for people. */
@NullMarked
package weir.formats.output;

import org.jspecify.annotations.NullMarked;
