package weir.web.watch;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.engine.Defined;
import weir.api.engine.Session;
import weir.api.syntax.CqlQuoting;
import weir.api.time.EventTime;
import weir.support.rows.BoxedRow;

/** A stream's roster and outages. Within the time that it speaks of, a device in service is vouched for wherever it has no outage. */
public final class OutageTimeline extends StreamMonitor {

    /** Null stands for no bound. */
    public record ServicePeriodView(
            @Nullable Long since, @Nullable Long until) {}

    /** @param titles for each level, what the roster calls the node, or the empty text */
    public record DeviceView(List<String> path, List<String> titles, List<ServicePeriodView> service) {}

    public record IntervalView(long start, long end) {}

    public record StrangersView(long count, List<String> first) {}

    /** @param until null while it lasts, and equal to since if it turned out to be none */
    public record OutageView(
            int device, long since, @Nullable Long until, String reason) {}

    /**
     * @param cursor what to ask with next
     * @param span null while nothing is known
     * @param devices null if they are as before. The outages are then only those that have changed
     * @param shortened whether earlier times have been forgotten
     */
    public record TimelineUpdate(
            WatchStatus state,
            String cursor,
            List<String> levels,
            @Nullable IntervalView span,
            boolean shortened,
            @Nullable List<DeviceView> devices,
            StrangersView strangers,
            List<OutageView> outages) {}

    record OutageChange(long number, OutageView outage) {}

    private final String id = UUID.randomUUID().toString();
    private final List<String> levels;
    private final MonitoredDevices roster;
    private final Map<OutageView, OutageChange> open = new HashMap<>();
    private final EndedOutages ended = new EndedOutages();
    private long changes;
    private long firstRow = EventTime.END;
    private long lastRow = EventTime.BEGINNING;

    OutageTimeline(Session session, Defined stream) {
        super(
                new MonitoringQueries(
                        session,
                        Stream.of(
                                        "SELECT 1 FROM %s",
                                        "SELECT * FROM GAPS(%s, hindsight => true)", "SELECT * FROM LEAVES(%s)")
                                .limit(levelsOf(stream).isEmpty() ? 2 : 3)
                                .map(select -> select.formatted(CqlQuoting.name(stream.name())))
                                .toList()),
                stream);
        levels = levelsOf(stream);
        roster = new MonitoredDevices(levels);
        listen(0, (schema, rows) -> noteTimes(rows));
        listen(1, this::noteOutages);
        listen(2, roster::add);
    }

    private void noteTimes(Batch rows) {
        for (long time : rows.times()) {
            firstRow = Math.min(firstRow, time);
            lastRow = Math.max(lastRow, time);
        }
    }

    private void noteOutages(Schema schema, Batch rows) {
        int since = schema.indexOf("since");
        for (BoxedRow row : BoxedRow.allOf(rows.columns(), rows.size())) {
            var outage = new OutageView(
                    roster.deviceOf(schema, row),
                    (Long) requireNonNull(row.get(since)),
                    (Long) row.get(since + 1),
                    String.valueOf(row.get(since + 2)).intern());
            var begun = new OutageView(outage.device, outage.since, null, "");
            if (outage.until == null) {
                open.put(begun, new OutageChange(++changes, outage));
            } else {
                (open.remove(begun) != null ? List.of(outage) : ended.news(outage))
                        .forEach(part -> ended.add(new OutageChange(++changes, part)));
            }
        }
    }

    /** What has changed since an earlier answer's cursor, or with any other text, all. */
    public TimelineUpdate after(String cursor) {
        // The watermark is taken first, so that it cannot be ahead of the outages.
        long watermark = queries.watermark();
        WatchStatus status = status();
        synchronized (this) {
            String stem = id + "." + roster.version() + ".";
            long known = cursor.matches(Pattern.quote(stem) + "\\d{1,18}")
                    ? Long.parseLong(cursor.substring(stem.length()))
                    : -1;
            // A reader that has missed the end of a forgotten outage would keep it open.
            boolean goesOn = known >= 0 && ended.reachesBackTo(known);
            List<OutageView> outages = Stream.concat(ended.stream(), open.values().stream())
                    .filter(change -> !goesOn || change.number > known)
                    .map(OutageChange::outage)
                    .toList();
            long from = Math.max(firstRow, ended.forgottenBefore());
            long to = watermark == EventTime.END ? lastRow + 1 : watermark;
            return new TimelineUpdate(
                    status,
                    stem + changes,
                    levels,
                    from < to ? new IntervalView(from, to) : null,
                    from > firstRow,
                    goesOn ? null : roster.devices(),
                    roster.strangers(),
                    outages);
        }
    }
}
