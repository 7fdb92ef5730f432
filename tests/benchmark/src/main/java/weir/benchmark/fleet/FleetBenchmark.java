package weir.benchmark.fleet;

import static weir.benchmark.fleet.ReportingFleet.HOUR;
import static weir.benchmark.fleet.ReportingFleet.MINUTE;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.syntax.Script;
import weir.benchmark.fleet.ReportingFleet.Evidence;
import weir.benchmark.report.MarkdownTable;
import weir.benchmark.workload.ScratchFolders;
import weir.launcher.felix.EmbeddedWeir;

/** A live query with a data folder and default settings. Some rows of an hour are held back, and come one by one 23 hours later. */
@Command(name = "tests/benchmark/run fleet", showDefaultValues = true, sortOptions = false)
public final class FleetBenchmark implements Callable<Integer> {
    private static final int BATCH_ROWS = 4096;
    private static final int STRAGGLERS = 10;
    private static final int HOURS_BACK = 23;
    private static final int LEADERS = 20;

    /** The value of a row that is held back, which takes its device to the top. */
    private static final long PEAK = 1000;

    private static final String COLUMNS =
            "SELECT window_start, COUNT(*) AS n, COMPLETENESS() AS status, SUM(v) AS total";

    /** Each gives a window's start, a count of rows and a label first. */
    enum FleetQuery {
        DEVICE(", device FROM readings [TUMBLE 1 HOUR] GROUP BY device"),
        SITE(", site FROM readings [TUMBLE 1 HOUR] GROUP BY site"),
        ALL(" FROM readings [TUMBLE 1 HOUR]"),
        EMPTY(", device FROM readings [TUMBLE 1 HOUR] GROUP BY device INCLUDE EMPTY HAVING SUM(v) > 0"),
        COVERAGE(", site, COVERAGE() AS coverage FROM readings [TUMBLE 1 HOUR] GROUP BY site"),
        HOP(", device FROM readings [RANGE 2 HOURS SLIDE 1 HOUR] GROUP BY device"),
        TOP(", device FROM readings [TUMBLE 1 HOUR] GROUP BY device ORDER BY total DESC LIMIT " + LEADERS);

        final String rest;

        FleetQuery(String rest) {
            this.rest = rest;
        }
    }

    @Option(names = "--devices", description = "How many report each minute, at least 1100.")
    int devices = 100_000;

    @Option(names = "--hours", description = "The length of the input in event time, at least 3.")
    int hours = 48;

    @Option(names = "--order", description = "What follows the stream's ORDER BY.")
    String order = "SLACK 1 MINUTE LATE 1 DAY";

    @Option(names = "--queries", split = ",", paramLabel = "QUERY", description = "Of ${COMPLETION-CANDIDATES}.")
    List<FleetQuery> queries = List.of(FleetQuery.DEVICE, FleetQuery.SITE);

    @Option(names = "--evidence", split = ",", paramLabel = "KIND", description = "Of ${COMPLETION-CANDIDATES}.")
    List<Evidence> kinds = List.of(Evidence.EVERY);

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "A setting, such as max_state=13MB for a smaller fleet.")
    Map<String, String> settings = new HashMap<>();

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new FleetBenchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        System.out.printf(
                "%,d devices for %d hours with %s, in a heap of %d MB. %s%n%n%s",
                devices,
                hours,
                order,
                Runtime.getRuntime().maxMemory() >> 20,
                MarkdownTable.machine(),
                MarkdownTable.header(List.of(
                        "query, evidence",
                        "million rows a second",
                        "most state in the heap, MB",
                        "live heap at the end, MB",
                        "a late row's delay, ms: median (least–most)")));
        try (var weir = EmbeddedWeir.start()) {
            for (FleetQuery query : queries) {
                for (Evidence evidence : kinds) {
                    Path folder = Files.createTempDirectory("weir-benchmark-");
                    try (Session session = weir.engine()
                            .open(folder.resolve("data"), settings, warning -> System.err.println(warning))) {
                        System.out.print(MarkdownTable.row(new FleetRun(session, folder, query, evidence).figures()));
                    } finally {
                        ScratchFolders.delete(folder);
                    }
                }
            }
        }
        return 0;
    }

    /** One query's run. It keeps the net result of each window as a count of rows, and one of results that are not complete. */
    private final class FleetRun implements Query.Listener {
        private final FleetQuery kind;
        private final Evidence evidence;
        private final ReportingFleet fleet;
        private final Job job;
        private final Query query;
        private final int lateHour = Math.max(1, hours - HOURS_BACK);
        private final long[] counted = new long[hours + 1];
        private final long[] incomplete = new long[hours + 1];
        private final long[] peaks = new long[hours + 1];
        private long mostState;

        FleetRun(Session session, Path folder, FleetQuery kind, Evidence evidence) throws IOException {
            this.kind = kind;
            this.evidence = evidence;
            fleet = new ReportingFleet(devices, evidence);
            String text = fleet.declare(folder, order) + COLUMNS + kind.rest + " EMIT CHANGES";
            job = session.prepare(new Script("fleet.cql", text, folder));
            query = job.queries().get(0);
        }

        List<String> figures() throws InterruptedException {
            query.subscribe(this);
            job.start();
            long start = System.nanoTime();
            long minutes = hours * HOUR / MINUTE + 3;
            for (long minute = 0; minute < minutes; minute++) {
                push(minute);
            }
            // The first late row queues behind the backlog, and so tells when that is done.
            var unused = delayOf(0);
            double rate = (double) minutes * devices / (System.nanoTime() - start) * 1e3;
            if (read(incomplete, lateHour) == 0) {
                throw new IllegalStateException("an hour that lacks rows is COMPLETE");
            }
            var delays = new ArrayList<Double>();
            for (int straggler = 1; straggler <= STRAGGLERS; straggler++) {
                TimeUnit.MILLISECONDS.sleep(300);
                delays.add(delayOf(straggler));
            }
            requireAllComplete();
            System.gc();
            return List.of(
                    (kind + ", " + evidence).toLowerCase(Locale.ROOT),
                    MarkdownTable.figure(rate),
                    Long.toString(mostState >> 20),
                    Long.toString(ManagementFactory.getMemoryMXBean()
                                    .getHeapMemoryUsage()
                                    .getUsed()
                            >> 20),
                    MarkdownTable.spread(delays, 1));
        }

        private void push(long minute) throws InterruptedException {
            long hour = minute * MINUTE / HOUR;
            for (int from = 0; from < devices; from += BATCH_ROWS) {
                int[] all = IntStream.range(from, Math.min(devices, from + BATCH_ROWS))
                        .toArray();
                job.inlet("readings").push(fleet.reports(without(all, minute == lateMinute()), minute, device -> 1));
                if (evidence.isStated() && hour > 0 && minute * MINUTE % HOUR == MINUTE) {
                    int[] sure = without(all, evidence == Evidence.STATEMENTS && hour - 1 == lateHour);
                    job.inlet("uploads").push(fleet.statements(sure, hour - 1, minute * MINUTE));
                }
            }
            mostState = Math.max(mostState, query.figures().stateBytes());
        }

        private long lateMinute() {
            return (lateHour * HOUR + HOUR / 2) / MINUTE;
        }

        /** Each straggler is the first device of a site. */
        private int[] without(int[] some, boolean stragglers) {
            return !stragglers
                    ? some
                    : IntStream.of(some)
                            .filter(device -> device % ReportingFleet.DEVICES_PER_SITE != 0
                                    || device / ReportingFleet.DEVICES_PER_SITE > STRAGGLERS)
                            .toArray();
        }

        /** In milliseconds, until the result has the row, and if it has a scope of its own, is complete. */
        private double delayOf(int straggler) throws InterruptedException {
            int[] device = {straggler * ReportingFleet.DEVICES_PER_SITE};
            long start = System.nanoTime();
            job.inlet("readings").push(fleet.reports(device, lateMinute(), same -> PEAK + 1));
            if (evidence == Evidence.STATEMENTS) {
                job.inlet("uploads").push(fleet.statements(device, lateHour, hours * HOUR + MINUTE));
            }
            boolean hasOwnScope = kind != FleetQuery.ALL && kind != FleetQuery.TOP;
            await(() -> peaks[lateHour] == straggler + 1
                    && ((!hasOwnScope && straggler < STRAGGLERS) || incomplete[lateHour] == STRAGGLERS - straggler));
            return (System.nanoTime() - start) / 1e6;
        }

        /** The first hour begins before most devices' first rows, and a longer window that starts in the last is still open. */
        private void requireAllComplete() {
            int length = kind == FleetQuery.HOP ? 2 : 1;
            long rows = (long) (kind == FleetQuery.TOP ? LEADERS : devices) * length * HOUR / MINUTE;
            for (int hour = 1; hour + length <= hours; hour++) {
                if (read(counted, hour) != rows || read(incomplete, hour) != 0) {
                    throw new IllegalStateException("hour " + hour + " counts " + read(counted, hour) + " rows of "
                            + rows + ", and has " + read(incomplete, hour) + " results that are not complete");
                }
            }
        }

        private synchronized long read(long[] byHour, int hour) {
            return byHour[hour];
        }

        private synchronized void await(BooleanSupplier condition) throws InterruptedException {
            while (!condition.getAsBoolean()) {
                if (query.status().state().isFinal()) {
                    throw new IllegalStateException(
                            query.status().reason(), query.status().failure());
                }
                wait(100);
                mostState = Math.max(mostState, query.figures().stateBytes());
            }
        }

        @Override
        public void finished(Query.Status status) {
            if (status.failure() != null) {
                System.err.println(status.reason());
            }
        }

        @Override
        public synchronized void rows(Batch rows) {
            List<Column> columns = rows.columns();
            for (int row = 0; row < rows.size(); row++) {
                int sign = "insert".equals(((StringColumn) columns.get(0)).get(row)) ? 1 : -1;
                int hour = (int) Math.floorDiv(((LongColumn) columns.get(1)).get(row), HOUR);
                long count = ((LongColumn) columns.get(2)).get(row);
                if (hour >= 0) {
                    counted[hour] += sign * count;
                    incomplete[hour] += "COMPLETE".equals(((StringColumn) columns.get(3)).get(row)) ? 0 : sign;
                    peaks[hour] += sign * (((LongColumn) columns.get(4)).get(row) - count) / PEAK;
                }
            }
            notifyAll();
        }
    }
}
