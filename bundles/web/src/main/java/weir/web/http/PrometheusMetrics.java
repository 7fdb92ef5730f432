package weir.web.http;

import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import weir.api.engine.Query;
import weir.web.view.SessionOverview;

/** A session's figures in Prometheus's text format. */
final class PrometheusMetrics {
    static final String TYPE = "text/plain; version=0.0.4";

    private record MetricSample(Labels labels, double value) {}

    private PrometheusMetrics() {}

    static String of(SessionOverview session) throws IOException {
        Function<ToDoubleFunction<SessionOverview.InputView>, Stream<MetricSample>> inputs =
                figure -> session.inputs().stream()
                        .map(input -> new MetricSample(Labels.of("input", input.name()), figure.applyAsDouble(input)));
        Function<ToDoubleFunction<SessionOverview.QuerySummaryView>, Stream<MetricSample>> queries =
                figure -> session.queries().stream()
                        .map(query -> new MetricSample(Labels.of("query", query.name()), figure.applyAsDouble(query)));
        var text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create()
                .write(
                        text,
                        MetricSnapshots.of(
                                counter(
                                        "input_rows",
                                        "Records read, whatever became of them.",
                                        inputs.apply(SessionOverview.InputView::read)),
                                counter(
                                        "input_lost_rows",
                                        "Losses, by their reason.",
                                        session.inputs().stream()
                                                .flatMap(input -> byReason("input", input.name(), input.lost()))),
                                counter(
                                        "query_lost_rows",
                                        "Rows that it has set aside, by their reason.",
                                        session.queries().stream()
                                                .flatMap(query -> byReason("query", query.name(), query.lost()))),
                                gauge(
                                        "input_connected",
                                        "0 while its source is not connected.",
                                        inputs.apply(input -> input.trouble().isEmpty() ? 1 : 0)),
                                gauge(
                                        "query_state",
                                        "1 for the state that a query is in.",
                                        session.queries().stream()
                                                .flatMap(query -> Stream.of(Query.State.values())
                                                        .map(state -> new MetricSample(
                                                                Labels.of(
                                                                        "query",
                                                                        query.name(),
                                                                        "state",
                                                                        state.name()
                                                                                .toLowerCase(Locale.ROOT)),
                                                                state == query.state() ? 1 : 0)))),
                                counter(
                                        "query_rows",
                                        "Results given.",
                                        queries.apply(SessionOverview.QuerySummaryView::rows)),
                                counter(
                                        "query_shed_rows",
                                        "Rows that it has gone without.",
                                        queries.apply(query -> query.load().shed())),
                                gauge(
                                        "query_latency_seconds",
                                        "The longest that a recent row took.",
                                        queries.apply(query -> query.load().latencyMillis() / 1000)),
                                gauge(
                                        "query_state_bytes",
                                        "An estimate of its state.",
                                        queries.apply(SessionOverview.QuerySummaryView::stateBytes)),
                                gauge(
                                        "query_backlog_bytes",
                                        "An estimate of what waits for it.",
                                        queries.apply(SessionOverview.QuerySummaryView::backlogBytes)),
                                gauge(
                                        "query_utility",
                                        "From 0 to 1, by its quality of service.",
                                        queries.apply(query -> query.load().utility()))));
        return text.toString(StandardCharsets.UTF_8);
    }

    private static Stream<MetricSample> byReason(String kind, String name, Map<String, Long> lost) {
        return lost.entrySet().stream()
                .map(each -> new MetricSample(
                        Labels.of(kind, name, "reason", each.getKey()),
                        each.getValue().doubleValue()));
    }

    private static MetricSnapshot counter(String name, String help, Stream<MetricSample> points) {
        CounterSnapshot.Builder counter =
                CounterSnapshot.builder().name("weir_" + name).help(help);
        points.forEach(point -> counter.dataPoint(CounterDataPointSnapshot.builder()
                .labels(point.labels)
                .value(point.value)
                .build()));
        return counter.build();
    }

    private static MetricSnapshot gauge(String name, String help, Stream<MetricSample> points) {
        GaugeSnapshot.Builder gauge =
                GaugeSnapshot.builder().name("weir_" + name).help(help);
        points.forEach(point -> gauge.dataPoint(GaugeDataPointSnapshot.builder()
                .labels(point.labels)
                .value(point.value)
                .build()));
        return gauge.build();
    }
}
