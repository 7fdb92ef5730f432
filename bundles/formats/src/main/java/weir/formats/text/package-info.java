/** Text as bytes: its encoding, its lines and the cells cut from them. Nothing becomes a string until it must. */
@NullMarked
package weir.formats.text;

import org.jspecify.annotations.NullMarked;
