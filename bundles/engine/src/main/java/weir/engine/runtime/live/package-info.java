/** Runs the receivers of live transports: their threads, their retries, and the queue of what they have decoded. */
@NullMarked
package weir.engine.runtime.live;

import org.jspecify.annotations.NullMarked;
