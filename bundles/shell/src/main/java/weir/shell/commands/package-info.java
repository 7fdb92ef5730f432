/** The commands of the scope {@code weir}. They work in any Gogo console, and one that fails throws. */
@NullMarked
package weir.shell.commands;

import org.jspecify.annotations.NullMarked;
