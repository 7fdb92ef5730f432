/** Grouping and ordering rows by their columns, with no object for each row. */
@Export
@Version("1.0.0")
@NullMarked
package weir.api.keys;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
