/** A source while it is read: its connection, its computed columns and its position. */
@NullMarked
package weir.engine.runtime.source;

import org.jspecify.annotations.NullMarked;
