/** A query's life, and the places where its rows go. */
@NullMarked
package weir.engine.runtime.query;

import org.jspecify.annotations.NullMarked;
