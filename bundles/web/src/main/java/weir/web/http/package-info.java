/** The routes, and the gate before them. */
@NullMarked
package weir.web.http;

import org.jspecify.annotations.NullMarked;
