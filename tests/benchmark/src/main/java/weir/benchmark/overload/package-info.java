/** Offers a query three times what it can take, with each shedder and with none. */
@NullMarked
package weir.benchmark.overload;

import org.jspecify.annotations.NullMarked;
