/**
 * What a language gives the engine: unbound trees that know their places. The engine has the only binder.
 *
 * <p>A later version may add cases to the sealed types, and components to the records, which then keep their present constructors.
 */
@Export
@Version("1.1.0")
@NullMarked
package weir.api.syntax;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
