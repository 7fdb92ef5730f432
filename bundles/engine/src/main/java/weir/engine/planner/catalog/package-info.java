/** What a session has declared, and the carrying out of a script's statements against it. */
@NullMarked
package weir.engine.planner.catalog;

import org.jspecify.annotations.NullMarked;
