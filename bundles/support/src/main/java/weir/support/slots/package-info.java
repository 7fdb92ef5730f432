/** Rows that come and go one by one, held in primitive arrays under numbers. It is no contract. */
@Export
@Version("0.1.0")
@NullMarked
package weir.support.slots;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
