/** Windows, as arithmetic and rules alone. Operators hold the rows, so a window has no state to save. */
@Export
@Version("1.1.0")
@NullMarked
package weir.api.window;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
