/** Event time: milliseconds since 1970 or, on logical time, ticks. Either way it is a long. */
@Export
@Version("1.1.0")
@NullMarked
package weir.api.time;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
