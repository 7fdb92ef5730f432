/** The fast path through a large input: pieces of whole lines that are read by themselves, a column at a time and on several threads. Whatever is unusual goes to the row-by-row reader instead. */
@NullMarked
package weir.formats.chunk;

import org.jspecify.annotations.NullMarked;
