/** The server: its data folder, the deploy folder that it watches, and the socket through which a shell attaches. */
@NullMarked
package weir.shell.server;

import org.jspecify.annotations.NullMarked;
