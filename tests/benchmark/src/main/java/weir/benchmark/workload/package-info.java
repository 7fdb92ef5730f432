/** The generated events, the queries, and the results that every engine must give. */
@NullMarked
package weir.benchmark.workload;

import org.jspecify.annotations.NullMarked;
