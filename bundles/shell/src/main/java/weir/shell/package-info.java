/** What the shell's commands, its consoles and the server share: one session, and the bundles that they install. */
@NullMarked
package weir.shell;

import org.jspecify.annotations.NullMarked;
