/** The tcp and http transports. */
@NullMarked
package weir.network;

import org.jspecify.annotations.NullMarked;
