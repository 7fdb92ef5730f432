package weir.benchmark;

import java.io.IOException;
import java.util.Locale;

/** An engine that holds the events in the form that it is fastest with. */
interface Contender extends AutoCloseable {
    /** Deploys a query with empty state, which is not timed. */
    Pass prepare(Workload workload, Digest results) throws Exception;

    @Override
    void close();

    /**
     * One run of a query over all the events.
     *
     * @param feed the timed part, which returns once the last result has been consumed
     */
    record Pass(Step feed, Step undeploy) {}

    /** Something to do. */
    @FunctionalInterface
    interface Step {
        void run() throws Exception;
    }

    /** The engines. */
    enum Name {
        WEIR,
        ESPER,
        SIDDHI;

        Contender start(Events events) throws IOException {
            return switch (this) {
                case WEIR -> new WeirContender(events);
                case ESPER -> new EsperContender(events);
                case SIDDHI -> new SiddhiContender(events);
            };
        }

        /** What it runs for a query. The peers have neither labels nor metrics, so their Q2 stands in for Q6. */
        Workload runs(Workload asked) {
            return this != WEIR && asked == Workload.Q6 ? Workload.Q2 : asked;
        }

        @Override
        public String toString() {
            return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
        }
    }
}
