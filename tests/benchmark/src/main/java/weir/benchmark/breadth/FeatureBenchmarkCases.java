package weir.benchmark.breadth;

import static weir.benchmark.breadth.ExpectedRowCounts.GroupingKey.DEVICE;
import static weir.benchmark.breadth.ExpectedRowCounts.GroupingKey.NOTHING;
import static weir.benchmark.breadth.ExpectedRowCounts.GroupingKey.SITE;

import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import weir.benchmark.breadth.FeatureBenchmarkCase.LineRoute;

/** The lines of the table. A new feature or interface adds one entry. */
final class FeatureBenchmarkCases {
    private static final int MINUTE = 60_000;
    private static final int ANY = Integer.MAX_VALUE;

    private static final String AGGREGATE = byDevice("COUNT(*) AS n, AVG(v) AS mean");
    private static final String ALL_ROWS = "SELECT ts, device, site, v FROM readings";
    private static final String MOVING_MEAN = "SELECT device, AVG(v)%s FROM readings [RANGE 5 MINUTES] GROUP BY device";
    private static final String LABELLED_AGGREGATE = byDevice("AVG(v), COMPLETENESS(), COVERAGE()");
    private static final String EVIDENCE = """
            CREATE HIERARCHY ON readings (site, device) FROM devices;
            CREATE COMPLETENESS ON readings WITH (every = '${PERIOD}');
            """;
    private static final String LATE = "SLACK 1 SECOND LATE 10 MINUTES";
    private static final String KEY = ", PRIMARY KEY (device, ts)) ORDER BY ts ";
    private static final String METRICS = "CREATE QUALITY ON readings WITH (ontology = 'readings.ttl');";

    /** What every other line is divided by. */
    static final FeatureBenchmarkCase PLAIN = feature("plain", AGGREGATE, FeatureBenchmarkCases::groups);

    static final List<FeatureBenchmarkCase> ALL = List.of(
            PLAIN,
            feature("filter", ALL_ROWS + " WHERE v >= 99", counts -> counts.withLevel(level -> level >= 396)),
            feature(
                    "text-functions",
                    byDevice(
                            "MAX(UPPER(site) || '/' || SUBSTRING(device, 2)), COUNT(*) FILTER (WHERE device LIKE '%7%')"),
                    FeatureBenchmarkCases::groups),
            feature(
                    "time-functions",
                    byDevice("MAX(DATE_TRUNC('hour', ts)), SUM(EXTRACT(MINUTE FROM ts))"),
                    FeatureBenchmarkCases::groups),
            feature(
                    "arithmetic",
                    byDevice("SUM(CASE WHEN v > 50 THEN SQRT(v) ELSE ROUND(v * 1.8 + 32, 1) END)"),
                    FeatureBenchmarkCases::groups),
            feature(
                    "statistics",
                    byDevice("MIN(v), MAX(v), STDDEV(v), FIRST(v), LAST(v), MAX_BY(ts, v)"),
                    FeatureBenchmarkCases::groups),
            feature(
                    "decimals",
                    byDevice("SUM(ROUND(CAST(v AS DECIMAL(9, 2)) * 0.2875 + 0.5, 2)), AVG(CAST(v AS DECIMAL(9, 2)))"),
                    FeatureBenchmarkCases::groups),
            feature("wide-decimals", byDevice("SUM(CAST(v AS DECIMAL) * 0.2875 + 0.5)"), FeatureBenchmarkCases::groups),
            feature(
                    "intervals",
                    byDevice("MAX(ts - DATE(ts)), SUM(EXTRACT(EPOCH FROM ts - TIMESTAMP '2024-01-01'))"),
                    FeatureBenchmarkCases::groups),
            feature("median", byDevice("MEDIAN(v)"), FeatureBenchmarkCases::groups),
            feature(
                    "own-function",
                    "CREATE FUNCTION fahrenheit(c DOUBLE) AS c * 1.8 + 32;" + byDevice("AVG(fahrenheit(v))"),
                    FeatureBenchmarkCases::groups),
            feature(
                    "own-aggregate",
                    "CREATE AGGREGATE smooth(x DOUBLE) STATE (level DOUBLE) INITIALIZE (x) ITERATE (0.5 * level + 0.5 * x) TERMINATE (level);"
                            + byDevice("smooth(v)"),
                    FeatureBenchmarkCases::groups),
            feature("arrays", byDevice("ARRAY_MAX(ARRAY_AGG(v)), SUM(ARRAY[v, 1][1])"), FeatureBenchmarkCases::groups),
            feature(
                    "unnest",
                    "SELECT window_end, device, AVG(x) FROM readings [TUMBLE 1 MINUTE], UNNEST(ARRAY[v, v + 1]) AS u (x) GROUP BY device",
                    FeatureBenchmarkCases::groups),
            feature("bytes", byDevice("SUM(GET_UINT_LE(CAST(device AS BYTES), 0, 2))"), FeatureBenchmarkCases::groups),
            feature(
                    "json-text",
                    byDevice("MAX(('{\"site\": \"' || site || '\"}') ->> 'site')"),
                    FeatureBenchmarkCases::groups),
            feature("count-distinct", byDevice("COUNT(DISTINCT v)"), FeatureBenchmarkCases::groups),
            feature(
                    "sketches",
                    "SELECT window_end, site, APPROX_COUNT_DISTINCT(device), APPROX_QUANTILE(v, 0.9) FROM readings [TUMBLE 1 MINUTE] GROUP BY site",
                    counts -> counts.minutes(SITE)),
            feature(
                    "no-window",
                    "SELECT device, AVG(v) FROM readings GROUP BY device",
                    counts -> counts.groups(ANY, ANY, DEVICE)),
            feature(
                    "hopping",
                    "SELECT window_end, device, AVG(v) FROM readings [RANGE 5 MINUTES SLIDE 1 MINUTE] GROUP BY device",
                    counts -> counts.groups(5 * MINUTE, MINUTE, DEVICE)),
            feature(
                    "nested-windows",
                    "SELECT window_end, MAX(mean) FROM (" + AGGREGATE.replace("window_end, ", "")
                            + ") [TUMBLE 5 MINUTES]",
                    counts -> counts.groups(5 * MINUTE, 5 * MINUTE, NOTHING)),
            feature(
                    "sessions",
                    "SELECT device, window_end, AVG(v) FROM readings [PARTITION BY device SESSION 1500 ms] GROUP BY device",
                    counts -> counts.sessions(1500)),
            feature(
                    "stepped-rows",
                    "SELECT device, AVG(v) FROM readings [PARTITION BY device ROWS 60 SLIDE 60] GROUP BY device",
                    counts -> counts.rowSteps(60)),
            feature("moving-mean", MOVING_MEAN.formatted(""), counts -> counts.changes(5 * MINUTE, ANY, DEVICE, false)),
            feature(
                    "moving-maximum",
                    "SELECT device, MAX(v) FROM readings [RANGE 5 MINUTES] GROUP BY device",
                    counts -> counts.changes(5 * MINUTE, ANY, DEVICE, true)),
            feature(
                    "rows-by-key",
                    "SELECT device, AVG(v) FROM readings [PARTITION BY device ROWS 100] GROUP BY device",
                    counts -> counts.changes(ANY, 100, DEVICE, false)),
            feature(
                    "latest-by",
                    "SELECT site, AVG(v) FROM readings [LATEST BY device] GROUP BY site",
                    counts -> counts.changes(ANY, 1, SITE, false)),
            feature(
                    "table-join",
                    "SELECT window_end, r.device, MAX(d.region), AVG(v) FROM readings [TUMBLE 1 MINUTE] AS r JOIN devices AS d ON r.device = d.device GROUP BY r.device",
                    FeatureBenchmarkCases::groups),
            feature(
                    "window-join",
                    "SELECT a.device, a.ts, b.ts AS later FROM readings [TUMBLE 5 SECONDS] AS a JOIN readings [TUMBLE 5 SECONDS] AS b ON a.device = b.device AND a.v = b.v AND a.ts < b.ts",
                    counts -> counts.pairs(5_000, true)),
            feature(
                    "band-join",
                    "SELECT a.device, a.ts, b.ts AS later FROM readings AS a JOIN readings AS b ON a.device = b.device AND a.v = b.v AND b.ts > a.ts AND b.ts <= a.ts + INTERVAL '2' SECOND",
                    counts -> counts.pairs(2_000, false)),
            feature(
                    "asof-join",
                    "SELECT window_end, device, AVG(rise) FROM (SELECT a.device, a.v - b.v AS rise FROM readings AS a ASOF LEFT JOIN readings AS b ON a.device = b.device AND a.ts > b.ts) [TUMBLE 1 MINUTE] GROUP BY device",
                    FeatureBenchmarkCases::groups),
            feature(
                    "exists-in-time",
                    "SELECT device, ts FROM readings AS a WHERE EXISTS (SELECT 1 FROM readings AS b WHERE b.device = a.device AND b.v = a.v AND b.ts > a.ts AND b.ts <= a.ts + INTERVAL '2' SECOND)",
                    counts -> counts.repeats(2_000)),
            feature(
                    "in-table",
                    "SELECT window_end, device, AVG(v) FROM readings [TUMBLE 1 MINUTE] WHERE device IN (SELECT device FROM devices) GROUP BY device",
                    FeatureBenchmarkCases::groups),
            feature(
                    "window-subquery",
                    "SELECT window_end, device, COUNT(*) FROM readings [TUMBLE 1 MINUTE] AS a WHERE v IS NULL OR v >= (SELECT AVG(v) FROM readings [TUMBLE 1 MINUTE] AS b WHERE b.device = a.device) GROUP BY device",
                    FeatureBenchmarkCases::groups),
            feature("top-n", AGGREGATE + " ORDER BY mean DESC LIMIT 10", counts -> counts.topDevices(10)),
            feature(
                    "rank",
                    "SELECT * FROM (SELECT device, v, ROW_NUMBER() OVER (PARTITION BY device ORDER BY v DESC) AS place FROM readings [TUMBLE 1 MINUTE]) WHERE place = 1",
                    FeatureBenchmarkCases::groups),
            feature(
                    "lag",
                    "SELECT * FROM (SELECT device, v - LAG(v) OVER (PARTITION BY device) AS rise FROM readings) WHERE rise > 90",
                    counts -> counts.rises(360)),
            feature(
                    "qualify",
                    "SELECT device, v FROM readings [TUMBLE 1 MINUTE] QUALIFY ROW_NUMBER() OVER (PARTITION BY device ORDER BY v DESC) = 1",
                    FeatureBenchmarkCases::groups),
            feature(
                    "lead",
                    "SELECT device, LEAD(v) OVER (PARTITION BY device ORDER BY ts) - v AS rise FROM readings QUALIFY rise > 90",
                    counts -> counts.rises(360)),
            feature(
                    "frame-of-rows",
                    framed("AVG(v) OVER (PARTITION BY device ORDER BY ts ROWS 100 PRECEDING)"),
                    FeatureBenchmarkCases::groups),
            feature(
                    "frame-of-time",
                    framed("MAX(v) OVER (PARTITION BY device ORDER BY ts RANGE 5 MINUTES PRECEDING)"),
                    FeatureBenchmarkCases::groups),
            feature(
                    "frame-in-window",
                    "SELECT DISTINCT window_end, device, AVG(v) OVER (PARTITION BY device) AS mean FROM readings [TUMBLE 1 MINUTE]",
                    FeatureBenchmarkCases::groups),
            feature(
                    "rollup",
                    "SELECT window_end, site, device, AVG(v) FROM readings [TUMBLE 1 MINUTE] GROUP BY ROLLUP (site, device)",
                    counts -> Stream.of(ExpectedRowCounts.GroupingKey.values())
                            .mapToLong(counts::minutes)
                            .sum()),
            feature(
                    "distinct",
                    "SELECT DISTINCT window_end, device FROM readings [TUMBLE 1 MINUTE]",
                    FeatureBenchmarkCases::groups),
            feature(
                    "union",
                    ALL_ROWS + " WHERE v >= 99 UNION ALL " + ALL_ROWS + " WHERE v < 1",
                    counts -> counts.withLevel(level -> level >= 396 || (level >= 0 && level < 4))),
            feature("emit-changes", AGGREGATE + " EMIT CHANGES", FeatureBenchmarkCases::groups),
            feature("labels", EVIDENCE + LABELLED_AGGREGATE, FeatureBenchmarkCases::groups),
            feature(
                    "include-empty",
                    EVIDENCE + LABELLED_AGGREGATE + " INCLUDE EMPTY",
                    ExpectedRowCounts::minutesWithEmptyGroups),
            feature(
                    "when-complete",
                    EVIDENCE + LABELLED_AGGREGATE + " EMIT WHEN COMPLETE",
                    FeatureBenchmarkCases::groups),
            feature("labelled-changes", EVIDENCE + LABELLED_AGGREGATE + " EMIT CHANGES", FeatureBenchmarkCases::groups),
            feature(
                    "labelled-moving-mean",
                    EVIDENCE + MOVING_MEAN.formatted(", COMPLETENESS()"),
                    counts -> counts.changes(5 * MINUTE, ANY, DEVICE, false)),
            feature(
                    "updating",
                    "SELECT device, MAX(v) FROM readings GROUP BY device EMIT CHANGES",
                    counts -> counts.groups(ANY, ANY, DEVICE)),
            new FeatureBenchmarkCase(
                    "late-rows",
                    EVIDENCE + LABELLED_AGGREGATE + " EMIT CHANGES",
                    FeatureBenchmarkCases::groups,
                    FileBenchmarkCases.ordered(") ORDER BY ts " + LATE)),
            new FeatureBenchmarkCase(
                    "late-sessions",
                    "SELECT device, window_end, AVG(v) FROM readings [PARTITION BY device SESSION 1500 ms] GROUP BY device EMIT CHANGES",
                    counts -> counts.sessions(1500),
                    FileBenchmarkCases.ordered(") ORDER BY ts " + LATE)),
            input("primary-key", FileBenchmarkCases.ordered(KEY + FeatureBenchmarkCaseRun.SLACK)),
            new FeatureBenchmarkCase(
                    "corrections",
                    AGGREGATE + " EMIT CHANGES",
                    FeatureBenchmarkCases::groups,
                    FileBenchmarkCases.ordered(KEY + LATE)),
            feature("gaps", EVIDENCE + "SELECT * FROM GAPS(readings)", ExpectedRowCounts::outageRows),
            feature(
                    "metrics",
                    METRICS + byDevice("AVG(v), QUALITY(plausible), QUALITY(moving), QUALITY(trusted)"),
                    FeatureBenchmarkCases::groups),
            feature(
                    "uncertainty",
                    "CREATE UNCERTAINTY ON readings WITH (v = 'GAUSSIAN(v, 2)');"
                            + byDevice("EXPECTED(SUM(v)), VARIANCE_OF(SUM(v))"),
                    FeatureBenchmarkCases::groups),
            feature(
                    "shedding",
                    "CREATE SHEDDING ON readings WITH (drop = 0.1); SELECT window_end, AVG(v) FROM readings [TUMBLE 1 MINUTE]",
                    counts -> counts.minutes(NOTHING)),
            new FeatureBenchmarkCase(
                    "report",
                    EVIDENCE + LABELLED_AGGREGATE,
                    FeatureBenchmarkCases::groups,
                    FileBenchmarkCases.withOptions("--report", "report.html")),
            new FeatureBenchmarkCase(
                    "flow",
                    "minutes = tumble(readings, 1 MINUTE); means = aggregate(minutes, window_end, device, COUNT(*), AVG(v), by => device)",
                    FeatureBenchmarkCases::groups,
                    FileBenchmarkCases::flow),
            input(
                    "unique",
                    FileBenchmarkCases.reading(
                            BenchmarkReadingFiles.CSV, FeatureBenchmarkCaseRun.SLACK, ", unique = 'device, ts'")),
            input("no-slack", FileBenchmarkCases.reading(BenchmarkReadingFiles.CSV, "", "")),
            input("checkpoints", FileBenchmarkCases.withOptions("--data", "data")),
            input("read-gzip", FileBenchmarkCases.reading("readings.csv.gz", FeatureBenchmarkCaseRun.SLACK, "")),
            input("read-jsonl", FileBenchmarkCases.reading("readings.jsonl", FeatureBenchmarkCaseRun.SLACK, "")),
            input("standard-input", FileBenchmarkCases::standardInput),
            input("follow", FileBenchmarkCases::follow),
            input("push-batches", PushBenchmarkCase.route(4_000)),
            input("push-rows", PushBenchmarkCase.route(1)),
            input("read-tcp", NetworkBenchmarkCases::readTcp),
            input("read-http", NetworkBenchmarkCases::readHttp),
            input("http-api", NetworkBenchmarkCases::httpApi),
            input("read-jdbc", ExternalServerBenchmarkCases::readJdbc),
            input("read-kafka", ExternalServerBenchmarkCases::readKafka),
            input("through-mqtt", ExternalServerBenchmarkCases::throughMqtt),
            output("print-csv", FileBenchmarkCases.withOptions()),
            output("print-jsonl", FileBenchmarkCases::printJsonLines),
            output("write-csv", FileBenchmarkCases::writeCsv),
            output("write-tcp", NetworkBenchmarkCases::writeTcp),
            output("write-webhook", NetworkBenchmarkCases::writeWebhook),
            output("write-jdbc", ExternalServerBenchmarkCases::writeJdbc),
            output("write-kafka", ExternalServerBenchmarkCases::writeKafka));

    private FeatureBenchmarkCases() {}

    private static long groups(ExpectedRowCounts counts) {
        return counts.minutes(DEVICE);
    }

    /** Only each minute's greatest result is given, so that printing the rows is not what is timed. */
    private static String framed(String call) {
        return "SELECT window_end, device, MAX(x) FROM (SELECT device, " + call
                + " AS x FROM readings) [TUMBLE 1 MINUTE] GROUP BY device";
    }

    private static String byDevice(String aggregates) {
        return "SELECT window_end, device, " + aggregates + " FROM readings [TUMBLE 1 MINUTE] GROUP BY device";
    }

    /** From a CSV file to standard output. */
    private static FeatureBenchmarkCase feature(
            String name, String statements, ToLongFunction<ExpectedRowCounts> rows) {
        return new FeatureBenchmarkCase(name, statements, rows, FileBenchmarkCases.withOptions());
    }

    /** The plain aggregate, of readings that come another way. */
    private static FeatureBenchmarkCase input(String name, LineRoute route) {
        return new FeatureBenchmarkCase(name, AGGREGATE, FeatureBenchmarkCases::groups, route);
    }

    /** Every reading, written out again. */
    private static FeatureBenchmarkCase output(String name, LineRoute route) {
        return new FeatureBenchmarkCase(name, ALL_ROWS, ExpectedRowCounts::all, route);
    }
}
