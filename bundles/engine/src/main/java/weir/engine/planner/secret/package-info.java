/** Keeps passwords, tokens and the values of variables out of all that a session says. */
@NullMarked
package weir.engine.planner.secret;

import org.jspecify.annotations.NullMarked;
