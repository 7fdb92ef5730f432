/** Reads commands from a terminal, a pipe or a flag, and gives them to Gogo. */
@NullMarked
package weir.shell.console;

import org.jspecify.annotations.NullMarked;
