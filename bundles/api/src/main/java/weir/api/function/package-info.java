/** Functions and aggregates. The engine knows one columnar contract for each, and the simple forms are adapted to it. */
@Export
@Version("1.1.0")
@NullMarked
package weir.api.function;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
