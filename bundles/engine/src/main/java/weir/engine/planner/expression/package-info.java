/** From terms to typed expressions, and from those to evaluators. */
@NullMarked
package weir.engine.planner.expression;

import org.jspecify.annotations.NullMarked;
