/** State as plain bytes, free of class names, so that it outlives the code that wrote it. */
@Export
@Version("1.1.0")
@NullMarked
package weir.api.state;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
