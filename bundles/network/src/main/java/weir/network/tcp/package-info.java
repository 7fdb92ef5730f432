/** The tcp transport: lines over plain connections. */
@NullMarked
package weir.network.tcp;

import org.jspecify.annotations.NullMarked;
