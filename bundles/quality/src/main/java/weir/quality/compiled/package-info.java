/**
 * Runs rules over whole columns. Each rule becomes a chain of steps that narrow a table of matches. Only the plain cases
 * of a builtin are worked out here; every other case is handed to Jena's own builtin, so the two cannot differ.
 */
@NullMarked
package weir.quality.compiled;

import org.jspecify.annotations.NullMarked;
