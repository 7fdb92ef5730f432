package weir.web.view;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.web.watch.SessionMonitor;

/** A session at a glance. */
public record SessionOverview(
        String zone,
        List<RelationView> catalog,
        List<InputView> inputs,
        List<QuerySummaryView> queries,
        List<SessionMonitor.TimedWarning> warnings) {
    /** @param declared the kinds of its declarations */
    public record RelationView(String name, String kind, String transport, List<String> declared) {}

    /** @param lost how many rows, by the reason */
    public record InputView(String name, boolean live, String trouble, long read, Map<String, Long> lost) {}

    public record LoadView(
            double rowsPerSecond,
            double latencyMillis,
            long shed,
            double delivered,
            double utility,
            @Nullable Boolean met) {
        static LoadView of(Query.Load load) {
            return new LoadView(
                    load.rowsPerSecond(),
                    load.latencyMillis(),
                    load.shed(),
                    load.delivered(),
                    load.utility(),
                    load.met());
        }
    }

    public record QuerySummaryView(
            String name,
            boolean named,
            boolean live,
            boolean view,
            Query.State state,
            String reason,
            List<String> inputs,
            @Nullable String sink,
            long rows,
            long stateBytes,
            long backlogBytes,
            Map<String, Long> lost,
            LoadView load) {
        static QuerySummaryView of(Query query) {
            Query.Status status = query.status();
            Query.Figures figures = query.figures();
            return new QuerySummaryView(
                    query.name(),
                    query.isNamed(),
                    query.isLive(),
                    query.keepsView(),
                    status.state(),
                    status.reason(),
                    query.inputs(),
                    query.sink().orElse(null),
                    figures.rows(),
                    figures.stateBytes(),
                    figures.backlogBytes(),
                    byReason(query.dropped().losses()),
                    LoadView.of(figures.load()));
        }
    }

    public static SessionOverview of(SessionMonitor monitor) {
        Session session = monitor.session();
        return new SessionOverview(
                session.zone().getId(),
                session.catalog().stream()
                        .map(entry -> new RelationView(
                                entry.name(),
                                entry.kind(),
                                entry.transport(),
                                entry.declarations().stream()
                                        .map(declared -> declared.kind().text().toLowerCase(Locale.ROOT))
                                        .distinct()
                                        .toList()))
                        .toList(),
                session.intakes().stream()
                        .map(intake -> new InputView(
                                intake.name(),
                                intake.live(),
                                intake.trouble(),
                                intake.read(),
                                byReason(intake.losses())))
                        .toList(),
                session.queries().stream().map(QuerySummaryView::of).toList(),
                monitor.warnings());
    }

    private static Map<String, Long> byReason(List<Job.Tally> losses) {
        return losses.stream()
                .collect(Collectors.toMap(
                        tally -> tally.first().reason().name().toLowerCase(Locale.ROOT),
                        Job.Tally::count,
                        Long::sum,
                        TreeMap::new));
    }
}
