/** Sources and sinks as scripts define them, and the one transport that the engine has itself. */
@NullMarked
package weir.engine.io;

import org.jspecify.annotations.NullMarked;
