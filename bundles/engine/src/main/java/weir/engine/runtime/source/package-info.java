/** Sources and sinks as scripts define them. */
@NullMarked
package weir.engine.runtime.source;

import org.jspecify.annotations.NullMarked;
