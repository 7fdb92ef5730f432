/**
 * The log: entries in order, in memory while they fit and in segment files beyond that, with readers that are positions in it. All input that
 * the engine puts on disk outside a checkpoint goes through it. It knows nothing of what its entries mean.
 */
@NullMarked
package weir.engine.runtime.log;

import org.jspecify.annotations.NullMarked;
