package weir.web.view;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weir.api.engine.Defined;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.web.watch.OutageTimeline;
import weir.web.watch.SessionMonitor;
import weir.web.watch.StreamQualityMonitor;

/** All that the console would show of a finite run, by the names of the queries and the streams. */
public record RunReport(
        String title,
        SessionOverview overview,
        Map<String, HttpApiResponses.QueryDetailView> queries,
        Map<String, HttpApiResponses.RowsView> rows,
        Map<String, OutageTimeline.TimelineUpdate> timelines,
        Map<String, StreamQualityMonitor.QualityUpdate> qualities,
        Map<String, List<HttpApiResponses.DroppedRowView>> dropped) {
    /** It reads the streams that have a roster, evidence or metrics once more. */
    public static RunReport of(String title, SessionMonitor monitor) throws InterruptedException {
        Session session = monitor.session();
        var report = new RunReport(
                title,
                SessionOverview.of(monitor),
                new HashMap<>(),
                new HashMap<>(),
                new HashMap<>(),
                new HashMap<>(),
                new HashMap<>());
        for (Query query : session.queries()) {
            report.queries.put(query.name(), HttpApiResponses.detail(query, monitor));
            report.rows.put(
                    query.name(), HttpApiResponses.rows(monitor.results(query).from(0), session.zone()));
        }
        for (Defined relation : session.catalog()) {
            report.dropped.put(relation.name(), HttpApiResponses.dropped(session, relation.name()));
            if (session.intakes().stream().anyMatch(intake -> intake.name().equalsIgnoreCase(relation.name()))) {
                report.add(relation, monitor);
            }
        }
        return report;
    }

    private void add(Defined stream, SessionMonitor monitor) throws InterruptedException {
        OutageTimeline timeline = monitor.timeline(stream).orElse(null);
        StreamQualityMonitor quality = monitor.quality(stream).orElse(null);
        if (timeline != null) {
            timeline.await();
            timelines.put(stream.name(), timeline.after(""));
        }
        if (quality != null) {
            quality.await();
            qualities.put(stream.name(), quality.update(metric -> true));
        }
    }
}
