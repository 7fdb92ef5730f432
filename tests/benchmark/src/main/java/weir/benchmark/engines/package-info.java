/** Each engine, driven in the form that it is fastest with. */
@NullMarked
package weir.benchmark.engines;

import org.jspecify.annotations.NullMarked;
