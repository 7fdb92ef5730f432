package weir.engine.runtime.task;

import java.util.HashMap;
import java.util.List;
import java.util.OptionalLong;
import weir.api.algebra.Scan;
import weir.api.time.EventTime;
import weir.engine.planner.history.QueryStart;
import weir.engine.runtime.graph.SourceNode;
import weir.engine.runtime.graph.TaskThreadQueries;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.subscription.HistoryReplay;
import weir.engine.runtime.subscription.StreamSubscription;
import weir.engine.runtime.subscription.SubscriptionStart;

/** Has queries that replace none read what they need of their streams' histories: from their {@code start}, or else their open windows. */
final class FirstVersionStart {
    private FirstVersionStart() {}

    /** @param graph that of just these queries, which has read nothing */
    static void prepare(List<RunningQuery> queries, TaskThreadQueries graph) {
        List<RunningQuery> live = queries.stream()
                .filter(query -> query.isLive()
                        && query.isWanted()
                        && query.environment().dataFolder().isPresent())
                .toList();
        List<SourceNode> streams = graph.liveStreams();
        if (live.isEmpty() || streams.isEmpty()) {
            return;
        }
        boolean readsFiniteStreams = graph.sourceNodes().stream()
                .anyMatch(source -> source.scan().finite() && !source.scan().table());
        boolean rebuilds = !readsFiniteStreams
                && streams.stream().anyMatch(stream -> startOf(stream).hasHistory());
        var replays = new HashMap<SourceNode, Long>();
        boolean hasStart = false;
        for (RunningQuery query : live) {
            OptionalLong start = QueryStart.of(query.plan());
            List<SourceNode> own = graph.liveStreamsOf(query);
            if (query.reach().looksBack()) {
                own.forEach(stream -> startOf(stream).wantHistory());
            }
            long from = start.orElseGet(() ->
                    own.stream().mapToLong(FirstVersionStart::openFrom).min().orElse(EventTime.BEGINNING));
            if (start.isPresent() || (rebuilds && query.reach().looksBack())) {
                query.version().startAt(from);
                own.forEach(stream -> replays.merge(stream, query.reach().replayFrom(from), Math::min));
            }
            hasStart |= start.isPresent();
        }
        if (!hasStart && !replays.isEmpty()) {
            live.forEach(
                    query -> query.version().rebuild(query.reach().givesEarly() ? EventTime.BEGINNING : EventTime.END));
        }
        for (var replay : replays.entrySet()) {
            StreamSubscription subscription = replay.getKey().subscription().orElseThrow();
            subscription.replayFrom(
                    replay.getValue(),
                    hasStart
                            ? HistoryReplay.NO_STOP
                            : subscription.startPosition().barrierAtEnd());
        }
    }

    /**
     * Fills a materialized view that is new, or has other columns than before, with all the whole results that the history can give.
     *
     * @param earliest it gives no result before this, unless it has a {@code start}
     */
    static void refill(RunningQuery view, TaskThreadQueries graph, long earliest) {
        List<SourceNode> streams = graph.liveStreams();
        OptionalLong start = QueryStart.of(view.plan());
        if (start.isPresent()
                || streams.stream().noneMatch(stream -> startOf(stream).hasHistory())) {
            prepare(List.of(view), graph);
            if (start.isPresent() || earliest != EventTime.BEGINNING) {
                view.version().startAt(start.orElse(earliest));
                view.view().orElseThrow().refillFrom(view.version().from());
            }
            return;
        }
        long known = streams.stream()
                .mapToLong(stream -> startOf(stream).knownFrom())
                .max()
                .orElseThrow();
        view.version()
                .startAt(Math.max(
                        earliest, Math.min(openFrom(graph), view.reach().firstWhole(known))));
        view.view().orElseThrow().refillFrom(view.version().from());
        for (SourceNode stream : streams) {
            startOf(stream).wantHistory();
            stream.subscription().orElseThrow().replayFrom(EventTime.BEGINNING, HistoryReplay.NO_STOP);
        }
    }

    /** The lowest watermark of its live streams, as its scans see them. */
    static long openFrom(TaskThreadQueries graph) {
        return graph.liveStreams().stream()
                .mapToLong(FirstVersionStart::openFrom)
                .min()
                .orElse(EventTime.BEGINNING);
    }

    static SubscriptionStart startOf(SourceNode stream) {
        return stream.subscription().orElseThrow().startPosition();
    }

    /** The watermark of a stream as a scan sees it. */
    private static long openFrom(SourceNode stream) {
        Scan scan = stream.scan();
        return EventTime.plus(startOf(stream).watermark(), scan.takesLateRows() ? -scan.lateBeyondSlack() : 0);
    }
}
