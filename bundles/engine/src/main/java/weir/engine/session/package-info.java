/** A session, which has the planner plan its scripts and the runtime run their queries. */
@NullMarked
package weir.engine.session;

import org.jspecify.annotations.NullMarked;
