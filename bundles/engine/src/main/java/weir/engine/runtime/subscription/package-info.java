/** What a session's queries share: one intake and one log for each live stream, in which each query has a position, and one reader for each table that is refreshed. */
@NullMarked
package weir.engine.runtime.subscription;

import org.jspecify.annotations.NullMarked;
