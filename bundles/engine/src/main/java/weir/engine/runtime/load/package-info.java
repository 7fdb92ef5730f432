/** Watches how far queries are behind, and says what share of rows must go. */
@NullMarked
package weir.engine.runtime.load;

import org.jspecify.annotations.NullMarked;
