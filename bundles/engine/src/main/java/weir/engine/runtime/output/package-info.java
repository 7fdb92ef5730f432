/** The places where a query's rows go: listeners, printed text and sinks. */
@NullMarked
package weir.engine.runtime.output;

import org.jspecify.annotations.NullMarked;
