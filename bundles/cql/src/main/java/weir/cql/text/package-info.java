/** From text to parse trees, or to an error in a user's words. */
@NullMarked
package weir.cql.text;

import org.jspecify.annotations.NullMarked;
