package weir.web.view;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weir.api.engine.Defined;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.web.watch.Observatory;
import weir.web.watch.QualityWatch;
import weir.web.watch.Timeline;

/** All that the console would show of a finite run, by the names of the queries and the streams. */
public record Report(
        String title,
        Overview overview,
        Map<String, Views.Detail> queries,
        Map<String, Views.Rows> rows,
        Map<String, Timeline.News> timelines,
        Map<String, QualityWatch.News> qualities,
        Map<String, List<Views.Dropped>> dropped) {
    /** It reads the streams that have a roster, evidence or metrics once more. */
    public static Report of(String title, Observatory observatory) throws InterruptedException {
        Session session = observatory.session();
        var report = new Report(
                title,
                Overview.of(observatory),
                new HashMap<>(),
                new HashMap<>(),
                new HashMap<>(),
                new HashMap<>(),
                new HashMap<>());
        for (Query query : session.queries()) {
            report.queries.put(query.name(), Views.detail(query, observatory.results(query)));
            report.rows.put(query.name(), Views.rows(observatory.results(query).from(0), session.zone()));
        }
        for (Defined relation : session.catalog()) {
            report.dropped.put(relation.name(), Views.dropped(session, relation.name()));
            if (session.intakes().stream().anyMatch(intake -> intake.name().equalsIgnoreCase(relation.name()))) {
                report.add(relation, observatory);
            }
        }
        return report;
    }

    private void add(Defined stream, Observatory observatory) throws InterruptedException {
        Timeline timeline = observatory.timeline(stream).orElse(null);
        QualityWatch quality = observatory.quality(stream).orElse(null);
        if (timeline != null) {
            timeline.await();
            timelines.put(stream.name(), timeline.after(""));
        }
        if (quality != null) {
            quality.await();
            qualities.put(stream.name(), quality.news(metric -> true));
        }
    }
}
