/** The interface between the command line and the optional part that runs queries on a cluster. It is no API for other programs. */
@NullMarked
package weir.launcher.cluster;

import org.jspecify.annotations.NullMarked;
