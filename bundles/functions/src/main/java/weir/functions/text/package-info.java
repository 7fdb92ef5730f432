/** Functions of text. Positions and lengths count Unicode code points, from 1. */
@NullMarked
package weir.functions.text;

import org.jspecify.annotations.NullMarked;
