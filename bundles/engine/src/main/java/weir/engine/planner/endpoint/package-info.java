/** Sources and sinks as scripts define them, and the checks of their options. */
@NullMarked
package weir.engine.planner.endpoint;

import org.jspecify.annotations.NullMarked;
