/** Works out how far apart in event time the rows can be that a join matches. */
@NullMarked
package weir.engine.interval;

import org.jspecify.annotations.NullMarked;
