/**
 * What runs a step of a plan.
 *
 * <p>A later version may add cases to the sealed types, and components to the records, which then keep their present constructors.
 */
@Export
@Version("1.1.0")
@NullMarked
package weir.api.operator;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
