/** Checkpoints of a whole session: when they are taken, what they hold, and how a session goes on from one. */
@NullMarked
package weir.engine.runtime.checkpoint;

import org.jspecify.annotations.NullMarked;
