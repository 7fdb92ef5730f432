/**
 * What is kept of live streams once their queries have read it: compressed segments that checkpoints name, and cursors over them.
 */
@NullMarked
package weir.engine.runtime.history;

import org.jspecify.annotations.NullMarked;
