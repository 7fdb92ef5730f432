package weir.benchmark.engines;

import weir.benchmark.workload.GeneratedVehicleEvents;
import weir.benchmark.workload.ResultDigest;
import weir.benchmark.workload.Workload;

/** An engine that has been started. */
public interface BenchmarkEngineDriver extends AutoCloseable {
    /** Puts the events into the form that the engine is fastest with, which is not timed. */
    QueryPass load(Workload workload, GeneratedVehicleEvents events) throws Exception;

    @Override
    default void close() {}

    /** A query over all the events, which can be run again and again. */
    @FunctionalInterface
    interface QueryPass {
        /** Starts from empty state, and gives the nanoseconds from the first event until the last result is consumed. */
        long run(ResultDigest results) throws Exception;
    }
}
