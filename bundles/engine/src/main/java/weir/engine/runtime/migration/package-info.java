/**
 * Converts what version 1.0 stored, which is format 1, into what today's runtime reads. Nothing else in the runtime depends on it. An
 * operator reads the earlier versions of its own state.
 */
@NullMarked
package weir.engine.runtime.migration;

import org.jspecify.annotations.NullMarked;
