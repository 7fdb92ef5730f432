/** The extension point for kinds of metric. It shows nothing of Jena. */
@Export
@Version("1.1.0")
@NullMarked
package weir.quality.metric;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
