/** Collections that operators work on in the heap, and that spill into their keyed state. */
@NullMarked
package weir.operators.state;

import org.jspecify.annotations.NullMarked;
