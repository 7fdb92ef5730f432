/** Gives the rows of a stream or a table in the order in which the graph takes them. */
@NullMarked
package weir.engine.runtime.intake;

import org.jspecify.annotations.NullMarked;
