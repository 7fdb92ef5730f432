/** Sources and sinks as scripts define them. */
@NullMarked
package weir.engine.io;

import org.jspecify.annotations.NullMarked;
