/** Grouping and ordering rows by their columns, with no object for each row. */
@Export
@Version("0.1.0")
@NullMarked
package weir.support.keys;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
