/** The stock functions and aggregates. */
@NullMarked
package weir.functions;

import org.jspecify.annotations.NullMarked;
