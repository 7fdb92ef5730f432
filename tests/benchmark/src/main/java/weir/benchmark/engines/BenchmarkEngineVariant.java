package weir.benchmark.engines;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.IntConsumer;
import weir.benchmark.workload.ExpectedBenchmarkResults;
import weir.benchmark.workload.Workload;

/** The engines, and the ways of feeding them, that can be measured. */
public enum BenchmarkEngineVariant {
    WEIR("Weir"),
    ROWS("Weir, row by row"),
    ESPER("Esper"),
    SIDDHI("Siddhi"),
    FLINK("Flink SQL"),
    ON_FLINK("Weir on Flink"),
    DUCKDB("DuckDB"),
    LOOPS("plain loop");

    private final String title;

    BenchmarkEngineVariant(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }

    /** Weir's is that of its command line, which keeps batches near the cache. The peers' rows live longer, and a large one spares their copying. */
    public String youngGeneration() {
        return this == WEIR || this == ROWS ? "96m" : "4g";
    }

    /** Whether it has much code for Java to compile. */
    public boolean needsWarming() {
        return this != DUCKDB && this != LOOPS;
    }

    /** Whether it is a stream engine that Weir is held against. */
    public boolean isPeer() {
        return this == ESPER || this == SIDDHI || this == FLINK;
    }

    /** @param pace is told of each event before it is handed over, by those that take them one at a time */
    public BenchmarkEngineDriver start(IntConsumer pace) throws IOException, SQLException {
        return switch (this) {
            case WEIR -> WeirBenchmarkDriver.fedBatches();
            case ROWS -> WeirBenchmarkDriver.fedRows(pace);
            case ESPER -> new EsperBenchmarkDriver(pace);
            case SIDDHI -> new SiddhiBenchmarkDriver();
            case FLINK -> new FlinkSqlBenchmarkDriver();
            case ON_FLINK -> new WeirOnFlinkBenchmarkDriver();
            case DUCKDB -> new DuckDbBenchmarkDriver();
            case LOOPS ->
                (workload, events) -> results -> {
                    long start = System.nanoTime();
                    new ExpectedBenchmarkResults(workload, events).run(results);
                    return System.nanoTime() - start;
                };
        };
    }

    /** What it runs for a query. The other engines have neither labels nor metrics, so their Q2 stands in for Q6. */
    public Optional<Workload> runs(Workload asked) {
        boolean entered = switch (this) {
            case WEIR, ESPER, LOOPS -> true;
            case ROWS -> asked.compareTo(Workload.Q5) <= 0 || asked.isContinuous();
            case ON_FLINK -> asked == Workload.Q2 || asked == Workload.Q3;
            case SIDDHI, FLINK, DUCKDB -> asked != Workload.FILTERS && !asked.isContinuous();
        };
        boolean bare = asked == Workload.Q6 && this != WEIR && this != LOOPS;
        return entered ? Optional.of(bare ? Workload.Q2 : asked) : Optional.empty();
    }
}
