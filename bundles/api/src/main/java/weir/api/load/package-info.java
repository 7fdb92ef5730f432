/** What decides under overload: which rows are dropped, and which query goes first. */
@Export
@Version("1.1.0")
@NullMarked
package weir.api.load;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
