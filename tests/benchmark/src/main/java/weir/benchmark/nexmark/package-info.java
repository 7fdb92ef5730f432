/** The auction benchmark Nexmark, written from its description, on Weir and on Flink SQL. */
@NullMarked
package weir.benchmark.nexmark;

import org.jspecify.annotations.NullMarked;
