/** Weir's bundles on an embedded Apache Felix, for the command line and for any other plain Java program. */
@NullMarked
package weir.launcher.felix;

import org.jspecify.annotations.NullMarked;
