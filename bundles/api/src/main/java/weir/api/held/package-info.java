/** Containers in which operators hold rows, and which save and restore themselves. */
@Export
@Version("1.1.0")
@NullMarked
package weir.api.held;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
