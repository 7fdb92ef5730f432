/** Holds the keyed state of steps, in the heap or in RocksDB, and takes its snapshots. */
@NullMarked
package weir.engine.runtime.state;

import org.jspecify.annotations.NullMarked;
