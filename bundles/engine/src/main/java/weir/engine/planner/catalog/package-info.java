/** What a session has defined and declared, and the relation that a name stands for. */
@NullMarked
package weir.engine.planner.catalog;

import org.jspecify.annotations.NullMarked;
