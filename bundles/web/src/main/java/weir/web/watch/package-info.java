/** What is kept of a session for people to look at: recent results, outages and quality. */
@NullMarked
package weir.web.watch;

import org.jspecify.annotations.NullMarked;
