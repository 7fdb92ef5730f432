/** What the API and the report say, and the page that shows it. */
@NullMarked
package weir.web.view;

import org.jspecify.annotations.NullMarked;
