/** The extension point for kinds of evidence. */
@Export
@Version("2.0.0")
@NullMarked
package weir.completeness.evidence;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
