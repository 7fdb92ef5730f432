/** Whole processes, timed from outside. */
@NullMarked
package weir.benchmark.process;

import org.jspecify.annotations.NullMarked;
