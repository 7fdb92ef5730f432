/** The Gogo commands of the scope {@code weir}, and a console for them that can tell when one fails. */
@NullMarked
package weir.shell;

import org.jspecify.annotations.NullMarked;
