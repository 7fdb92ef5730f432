/** The tables in which benchmarks print what they measure. */
@NullMarked
package weir.benchmark.report;

import org.jspecify.annotations.NullMarked;
