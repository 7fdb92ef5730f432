/** The files of a data folder, the frame of all that is stored, and the budget of the heap. It knows nothing of what they mean. */
@NullMarked
package weir.engine.runtime.store;

import org.jspecify.annotations.NullMarked;
