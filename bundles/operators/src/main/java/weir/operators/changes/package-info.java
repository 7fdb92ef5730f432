/** Turns a relation that changes into a stream. */
@NullMarked
package weir.operators.changes;

import org.jspecify.annotations.NullMarked;
