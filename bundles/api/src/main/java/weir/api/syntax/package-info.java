/** What a language gives the engine: unbound trees that know their places. The engine has the only binder. */
@Export
@Version("1.0.0")
@NullMarked
package weir.api.syntax;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
