/** What goes wrong, said with its place and its cure. */
@Export
@Version("1.1.0")
@NullMarked
package weir.api.problem;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
