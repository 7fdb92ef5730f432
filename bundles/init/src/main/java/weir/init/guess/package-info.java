/** What the rows suggest of the fleet that sent them. */
@NullMarked
package weir.init.guess;

import org.jspecify.annotations.NullMarked;
