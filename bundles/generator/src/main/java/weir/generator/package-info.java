/** The transport that generates a fleet or a flow of traffic. */
@NullMarked
package weir.generator;

import org.jspecify.annotations.NullMarked;
