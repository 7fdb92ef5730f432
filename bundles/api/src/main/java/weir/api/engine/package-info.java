/**
 * What a program that embeds Weir calls. Everything here may be called from any thread.
 *
 * <p>Its records are the engine's to make. A later version may add components at their ends, and constants to the enums, so read
 * them by their accessors, not by patterns.
 */
@Export
@Version("1.1.0")
@NullMarked
package weir.api.engine;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
