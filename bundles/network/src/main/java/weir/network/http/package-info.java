/** The http transport: POSTs in, and a webhook out. */
@NullMarked
package weir.network.http;

import org.jspecify.annotations.NullMarked;
