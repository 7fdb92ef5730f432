/** Containers in which operators hold rows, and which save and restore themselves. */
@Export
@Version("0.1.0")
@NullMarked
package weir.support.rows;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
