/**
 * The flow language: a query as a graph of named boxes. {@code text} finds the boxes and hands their expressions to CQL,
 * and {@code graph} folds them into the selects that CQL would give.
 */
@NullMarked
package weir.flow;

import org.jspecify.annotations.NullMarked;
