/** A large fleet whose windows stay open for a day, in a small heap. */
@NullMarked
package weir.benchmark.fleet;

import org.jspecify.annotations.NullMarked;
