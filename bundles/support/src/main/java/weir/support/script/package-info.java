/** What parsers and planners share: places in a script's text, the values of its options, how deeply it nests, and selects that differ only in constants. */
@Export
@Version("0.1.0")
@NullMarked
package weir.support.script;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
