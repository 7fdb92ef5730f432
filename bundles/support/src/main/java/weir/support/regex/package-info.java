/** The one dialect of the regular expressions that users write. */
@Export
@Version("0.1.0")
@NullMarked
package weir.support.regex;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
