/** From terms to typed expressions, and from those to evaluators. */
@NullMarked
package weir.engine.expression;

import org.jspecify.annotations.NullMarked;
