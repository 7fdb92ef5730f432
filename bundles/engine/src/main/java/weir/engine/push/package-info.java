/** Streams that an embedding program feeds. */
@NullMarked
package weir.engine.push;

import org.jspecify.annotations.NullMarked;
