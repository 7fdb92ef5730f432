package weir.benchmark.engines;

import weir.benchmark.workload.Digest;
import weir.benchmark.workload.Events;
import weir.benchmark.workload.Workload;

/** An engine that has been started. */
public interface Contender extends AutoCloseable {
    /** Puts the events into the form that the engine is fastest with, which is not timed. */
    Pass load(Workload workload, Events events) throws Exception;

    @Override
    default void close() {}

    /** A query over all the events, which can be run again and again. */
    @FunctionalInterface
    interface Pass {
        /** Starts from empty state, and gives the nanoseconds from the first event until the last result is consumed. */
        long run(Digest results) throws Exception;
    }
}
