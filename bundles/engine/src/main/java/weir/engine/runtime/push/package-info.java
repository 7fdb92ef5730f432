/** Streams that an embedding program feeds. */
@NullMarked
package weir.engine.runtime.push;

import org.jspecify.annotations.NullMarked;
