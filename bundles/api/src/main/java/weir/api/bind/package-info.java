/** Extension points that take part in making a plan. They report a user's mistake as a placed {@link ScriptException}. */
@Export
@Version("1.1.0")
@NullMarked
package weir.api.bind;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
import weir.api.problem.ScriptException;
