package weir.engine.planner.history;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import weir.api.algebra.Scan;
import weir.api.plan.Plan;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** The scan of {@code HISTORY(s)}: that of the stream, but finite, with its late rows, and perhaps with the only times that are wanted. */
public final class HistoryScan {
    public static final String NAME = "history";
    static final Span ALL_TIMES = new Span(EventTime.BEGINNING, EventTime.END);

    private HistoryScan() {}

    /** A finite stream or a table is its own history. */
    public static Plan of(Plan stream) {
        Scan scan = Scan.of(stream);
        return scan.finite() ? stream : within(scan.withLateRows(), ALL_TIMES);
    }

    static Plan within(Scan scan, Span times) {
        return new Scan(
                        scan.name(),
                        scan.schema(),
                        false,
                        true,
                        scan.timeColumn(),
                        Objects.requireNonNullElse(scan.slack(), 0L),
                        scan.source().with(NAME, List.of(times.start(), times.end())))
                .plan();
    }

    /** The times that a scan reads of a history, or none if it reads its source. */
    public static Optional<Span> timesOf(Scan scan) {
        List<Long> bounds = scan.source().list(NAME, Long.class);
        return bounds.isEmpty() ? Optional.empty() : Optional.of(new Span(bounds.get(0), bounds.get(1)));
    }

    /** Whether a query that only looks on has one shows when it runs. */
    public static void requireDataFolder(String what, Place place, QueryPlanningEnvironment environment) {
        if (!environment.isDurable() && !environment.looksOn()) {
            throw new ScriptException(place, noDataFolder(what));
        }
    }

    public static String noDataFolder(String what) {
        return what + " reads the history that a data folder keeps, and there is none; use weir serve, or give --data";
    }
}
