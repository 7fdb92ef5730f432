package weir.shedders.stats;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.SessionAwareEndpoint;
import weir.api.operator.Loss;

/** Makes the rows of one moment: one for each input, then one for each query. */
final class StatsRowBuilder {
    static final String STREAM = "STATS()";
    static final Schema COLUMNS = Schema.of(
            new Field("ts", Type.TIMESTAMP),
            new Field("kind", Type.STRING),
            new Field("name", Type.STRING),
            new Field("status", Type.STRING),
            new Field("reason", Type.STRING),
            new Field("rows_in", Type.BIGINT),
            new Field("rows_out", Type.BIGINT),
            new Field("rate_in", Type.DOUBLE),
            new Field("rate_out", Type.DOUBLE),
            new Field("latency_ms", Type.DOUBLE),
            new Field("backlog_bytes", Type.BIGINT),
            new Field("state_bytes", Type.BIGINT),
            new Field("dropped", Type.BIGINT),
            new Field("shed", Type.BIGINT),
            new Field("delivered", Type.DOUBLE),
            new Field("utility", Type.DOUBLE),
            new Field("qos_met", Type.BOOLEAN));

    private Map<String, Long> earlier = Map.of();
    private Map<String, Long> counts = new HashMap<>();
    private long lastNanos;
    private double seconds;

    Batch of(SessionAwareEndpoint session, long time, long nanos) {
        earlier = counts;
        counts = new HashMap<>();
        seconds = (double) (nanos - lastNanos) / 1e9;
        lastNanos = nanos;
        var rows = new BatchBuilder(COLUMNS.types());
        List<Query> queries = session.queries();
        for (Job.Intake intake : session.intakes()) {
            if (!intake.name().equals(STREAM)) {
                rows.addRow(time, ofInput(intake, queries, time));
            }
        }
        queries.forEach(query -> rows.addRow(time, ofQuery(query, time)));
        return rows.build();
    }

    /** Its latency and its backlog are those of the query that is furthest behind. */
    private List<@Nullable Object> ofInput(Job.Intake intake, List<Query> queries, long time) {
        List<Query.Figures> readers = queries.stream()
                .filter(query ->
                        !query.status().state().isFinal() && query.inputs().contains(intake.name()))
                .map(Query::figures)
                .toList();
        long dropped = lost(intake, Loss.Reason::isDrop);
        Double in = rate("in " + intake.name(), intake.read());
        Double out = rate("out " + intake.name(), intake.read() - dropped);
        return Arrays.asList(
                time,
                "input",
                intake.name(),
                readers.isEmpty() ? "closed" : intake.trouble().isEmpty() ? "connected" : "disconnected",
                intake.trouble().isEmpty() ? null : intake.trouble(),
                intake.read(),
                intake.read() - dropped,
                in,
                out,
                readers.stream()
                        .mapToDouble(figures -> figures.load().latencyMillis())
                        .max()
                        .orElse(0),
                readers.stream().mapToLong(Query.Figures::backlogBytes).max().orElse(0),
                null,
                dropped,
                lost(intake, Loss.Reason.SHED::equals),
                in == null || out == null || in == 0 ? 1 : Math.min(1, out / in),
                null,
                null);
    }

    private List<@Nullable Object> ofQuery(Query query, long time) {
        Query.Status status = query.status();
        Query.Figures figures = query.figures();
        Query.Load load = figures.load();
        return Arrays.asList(
                time,
                "query",
                query.name(),
                status.state().name().toLowerCase(Locale.ROOT),
                status.reason().isEmpty() ? null : status.reason(),
                null,
                figures.rows(),
                load.rowsPerSecond(),
                rate("results " + query.name(), figures.rows()),
                load.latencyMillis(),
                figures.backlogBytes(),
                figures.stateBytes(),
                query.dropped().losses().stream().mapToLong(Job.Tally::count).sum(),
                load.shed(),
                load.delivered(),
                load.utility(),
                load.met());
    }

    private static long lost(Job.Intake intake, Predicate<Loss.Reason> why) {
        return intake.losses().stream()
                .filter(tally -> why.test(tally.first().reason()))
                .mapToLong(Job.Tally::count)
                .sum();
    }

    /** How fast a count has risen since the last report; null in the first. */
    private @Nullable Double rate(String key, long count) {
        counts.put(key, count);
        Long before = earlier.get(key);
        return before == null ? null : (double) Math.max(0, count - before) / seconds;
    }
}
