/**
 * How a run of batches is compressed, column by column.
 */
@NullMarked
package weir.engine.runtime.history.block;

import org.jspecify.annotations.NullMarked;
