/** What the bundle offers: electricity meters, summed by street and hour. */
@Export
@Version("1.0.0")
@NullMarked
package example.meters;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
