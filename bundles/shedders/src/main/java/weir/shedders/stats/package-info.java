/** The stream of a session's own figures. */
@NullMarked
package weir.shedders.stats;

import org.jspecify.annotations.NullMarked;
