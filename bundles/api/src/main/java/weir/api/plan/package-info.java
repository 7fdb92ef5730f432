/** Plans: immutable data that names behaviour and holds none, so that it can be stored, sent and compared. */
@Export
@Version("1.1.0")
@NullMarked
package weir.api.plan;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
