/** The stream of a session's own figures. */
@NullMarked
package weir.engine.runtime.stats;

import org.jspecify.annotations.NullMarked;
