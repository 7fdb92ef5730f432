/** The contracts for transports that stay connected: they receive or send messages, and the engine does the rest. */
@Export
@Version("1.1.0")
@NullMarked
package weir.api.live;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
