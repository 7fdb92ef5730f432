/** The console and the report of the session that is published as a service. */
@NullMarked
package weir.web;

import org.jspecify.annotations.NullMarked;
