/** The command line. It knows the engine through its service alone. */
@NullMarked
package weir.launcher;

import org.jspecify.annotations.NullMarked;
