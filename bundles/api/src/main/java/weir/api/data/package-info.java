/**
 * Rows, as immutable batches of primitive columns.
 *
 * <p>For speed, constructors keep the arrays that they are given and accessors give them out. Nobody writes to an array
 * once it is in a column or a batch.
 */
@Export
@Version("1.1.0")
@NullMarked
package weir.api.data;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
