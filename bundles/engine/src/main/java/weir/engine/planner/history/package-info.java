/**
 * What a query needs of the kept history of its streams: how far back its steps reach, where it starts, and the scans of {@code HISTORY(s)}.
 */
@NullMarked
package weir.engine.planner.history;

import org.jspecify.annotations.NullMarked;
