/** Streams of bytes that transports share. */
@Export
@Version("0.1.0")
@NullMarked
package weir.support.io;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
