/** What a session's queries share: one intake for each live stream, and one reader for each table that is refreshed. */
@NullMarked
package weir.engine.runtime.subscription;

import org.jspecify.annotations.NullMarked;
