/** Keeps the rows of materialized views, and reads them. */
@NullMarked
package weir.engine.runtime.view;

import org.jspecify.annotations.NullMarked;
