/** Works out how far apart in event time the rows can be that a join matches. */
@NullMarked
package weir.engine.planner.interval;

import org.jspecify.annotations.NullMarked;
