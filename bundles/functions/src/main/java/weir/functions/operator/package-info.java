/** The operators of an expression: arithmetic, comparison, logic, choice and casts. */
@NullMarked
package weir.functions.operator;

import org.jspecify.annotations.NullMarked;
