/** What running steps, sources and sinks are given: their session's resources, their plug-ins, and the way to warn. */
@NullMarked
package weir.engine.runtime.context;

import org.jspecify.annotations.NullMarked;
