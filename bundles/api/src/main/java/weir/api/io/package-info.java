/** Where rows come from and go: a transport moves bytes or rows, and a format turns one into the other. */
@Export
@Version("1.1.0")
@NullMarked
package weir.api.io;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
