/** What the two transports share: addresses, and a server with a thread for each connection. */
@NullMarked
package weir.network.socket;

import org.jspecify.annotations.NullMarked;
