/** The plug-ins at hand, and the surroundings that they are called in. */
@NullMarked
package weir.engine.planner.plugins;

import org.jspecify.annotations.NullMarked;
