/** What the engine keeps on disk: the files of a data folder, and backlogs that outgrow the heap. It knows nothing of what they mean. */
@NullMarked
package weir.engine.runtime.store;

import org.jspecify.annotations.NullMarked;
