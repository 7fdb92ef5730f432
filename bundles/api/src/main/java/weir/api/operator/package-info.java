/** What runs a step of a plan. */
@Export
@Version("1.0.0")
@NullMarked
package weir.api.operator;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
