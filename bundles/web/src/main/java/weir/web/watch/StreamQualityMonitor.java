package weir.web.watch;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.DoubleColumn;
import weir.api.engine.Defined;
import weir.api.engine.Session;
import weir.api.syntax.CqlQuoting;

/** A stream's metrics over time, and the reasons for the rows that its scores mark down. */
public final class StreamQualityMonitor extends StreamMonitor {
    public record QualityUpdate(WatchStatus state, List<QualityMetricTimeSeries.SeriesView> metrics) {}

    private record WatchedMetric(String name, boolean isScore) {}

    private final Map<WatchedMetric, QualityMetricTimeSeries> series = new LinkedHashMap<>();

    /** @param earlier one whose series go on, if it watched a live stream */
    static StreamQualityMonitor of(Session session, Defined stream, @Nullable StreamQualityMonitor earlier) {
        String from = CqlQuoting.name(stream.name());
        List<WatchedMetric> metrics = metricsOf(session, from);
        List<String> levels = levelsOf(stream);
        String device = levels.isEmpty() ? "''" : CqlQuoting.name(levels.get(levels.size() - 1));
        var selects = new ArrayList<>(List.of("SELECT QUALITY(*) FROM " + from));
        metrics.stream()
                .filter(WatchedMetric::isScore)
                .forEach(metric ->
                        selects.add("SELECT %1$s, QUALITY(%2$s), QUALITY_REASON(%2$s) FROM %3$s WHERE QUALITY(%2$s) < 1"
                                .formatted(device, CqlQuoting.text(metric.name), from)));
        return new StreamQualityMonitor(
                new MonitoringQueries(session, selects),
                stream,
                metrics,
                earlier == null || !earlier.queries.isLive() ? Map.of() : earlier.series);
    }

    private StreamQualityMonitor(
            MonitoringQueries queries,
            Defined stream,
            List<WatchedMetric> metrics,
            Map<WatchedMetric, QualityMetricTimeSeries> earlier) {
        super(queries, stream);
        for (WatchedMetric metric : metrics) {
            series.put(
                    metric,
                    earlier.getOrDefault(
                            metric, new QualityMetricTimeSeries(metric.name, metric.isScore, queries.isLive())));
        }
        List<QualityMetricTimeSeries> all = List.copyOf(series.values());
        listen(
                0,
                (schema, rows) -> IntStream.range(0, all.size())
                        .forEach(metric -> all.get(metric).add(rows.times(), (DoubleColumn) rows.column(metric))));
        int place = 1;
        for (WatchedMetric metric : metrics) {
            QualityMetricTimeSeries own = requireNonNull(series.get(metric));
            if (metric.isScore) {
                listen(
                        place++,
                        (schema, rows) -> IntStream.range(0, rows.size())
                                .forEach(row -> own.add(new QualityMetricTimeSeries.MarkedDownRow(
                                        rows.times()[row],
                                        Objects.toString(rows.column(0).value(row), ""),
                                        ((DoubleColumn) rows.column(1)).get(row),
                                        Objects.toString(rows.column(2).value(row), "")))));
            }
        }
    }

    private static List<WatchedMetric> metricsOf(Session session, String stream) {
        var metrics = new CopyOnWriteArrayList<WatchedMetric>();
        MonitoringQueries.read(
                session,
                "SELECT name, is_score FROM METRICS(" + stream + ")",
                row -> metrics.add(new WatchedMetric(String.valueOf(row.get(0)), Objects.equals(row.get(1), true))));
        return metrics;
    }

    /** @param inDetail which metrics come with their rules and findings */
    public QualityUpdate update(Predicate<String> inDetail) {
        WatchStatus status = status();
        return new QualityUpdate(
                status,
                series.entrySet().stream()
                        .map(each -> each.getValue().view(inDetail.test(each.getKey().name)))
                        .toList());
    }
}
