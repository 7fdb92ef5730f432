/** Measures Weir beside its peers on one generated workload, and checks every result against a plain loop. */
@NullMarked
package weir.benchmark;

import org.jspecify.annotations.NullMarked;
