/**
 * What every extension point has in common: a name, parameters and help.
 *
 * <p>A later version may add components to the records, which then keep their present constructors and factories.
 */
@Export
@Version("1.1.0")
@NullMarked
package weir.api.plugin;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
