/** What a program that embeds Weir calls. Everything here may be called from any thread. */
@Export
@Version("1.0.0")
@NullMarked
package weir.api.engine;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
