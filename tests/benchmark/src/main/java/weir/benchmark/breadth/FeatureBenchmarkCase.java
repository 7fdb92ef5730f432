package weir.benchmark.breadth;

import java.io.IOException;
import java.util.function.ToLongFunction;

/**
 * One line of the table.
 *
 * @param statements those that follow the declarations of {@code readings} and {@code devices}
 * @param rows how many results there must be, less those that are retracted
 */
record FeatureBenchmarkCase(String name, String statements, ToLongFunction<ExpectedRowCounts> rows, LineRoute route) {
    /** How the readings get to Weir, and the results back. */
    @FunctionalInterface
    interface LineRoute {
        /** Runs the line once, with {@link FeatureBenchmarkCaseRun#start} for the process that is to be timed, and counts its results. */
        long run(FeatureBenchmarkCaseRun run) throws IOException, InterruptedException;
    }
}
