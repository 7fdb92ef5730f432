/** Functions of JSON in a text. */
@NullMarked
package weir.functions.json;

import org.jspecify.annotations.NullMarked;
