package weir.engine.runtime.task;

import static java.util.Objects.requireNonNull;
import static weir.engine.runtime.task.FirstVersionStart.startOf;

import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.operator.Loss;
import weir.api.time.EventTime;
import weir.engine.planner.catalog.QueryDefinition;
import weir.engine.planner.history.QueryReach;
import weir.engine.planner.history.QueryStart;
import weir.engine.runtime.graph.QueryPosition;
import weir.engine.runtime.graph.SourceNode;
import weir.engine.runtime.graph.TaskThreadQueries;
import weir.engine.runtime.query.FinishingQuery;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.sink.SinkColumns;
import weir.engine.runtime.subscription.SharedSources;
import weir.engine.runtime.subscription.SubscriptionEndPosition;
import weir.engine.runtime.subscription.SubscriptionStart;
import weir.engine.runtime.view.MaterializedView;

/**
 * Has the new version of a live query take over from the old one, so that no result is given twice, and none that is not whole in the place of a
 * whole one. The old version's thread stands still meanwhile.
 *
 * <p>If the history reaches the new version's open windows, those are rebuilt. If not, the old version finishes its own, and the new one starts
 * with its first whole window.
 */
final class QueryReplacement {
    private final RunningQuery next;
    private final TaskThreadQueries graph;
    private final RunningQuery old;
    private final QueryDefinition definition;
    private final @Nullable TaskThreadQueries oldGraph;
    private final SharedSources shared;

    /** The old version, and any before it that are still finishing, with how far each has got. */
    private final Map<RunningQuery, QueryPosition> versions = new LinkedHashMap<>();

    /** The new version's streams that the old one reads too, with the places of that one. */
    private final Map<SourceNode, SubscriptionEndPosition> places = new LinkedHashMap<>();

    /**
     * @param graph the new version's alone, which has read nothing
     * @param oldGraph null if the old version has none that can be looked at
     */
    QueryReplacement(
            RunningQuery next,
            TaskThreadQueries graph,
            RunningQuery old,
            QueryDefinition definition,
            @Nullable TaskThreadQueries oldGraph,
            SharedSources shared) {
        this.next = next;
        this.graph = graph;
        this.old = old;
        this.definition = definition;
        this.oldGraph = oldGraph;
        this.shared = shared;
        old.finishing()
                .forEach(earlier -> positionOf(earlier.query()).ifPresent(at -> versions.put(earlier.query(), at)));
        positionOf(old).ifPresent(at -> versions.put(old, at));
        for (SourceNode stream : graph.liveStreams()) {
            versions.values().stream()
                    .flatMap(at -> at.streams().stream())
                    .filter(end ->
                            end.scan().name().equalsIgnoreCase(stream.scan().name())
                                    && !startOf(stream).isUnrelatedTo(end))
                    .min(Comparator.comparingLong(SubscriptionEndPosition::rowInHistory))
                    .ifPresent(end -> places.put(stream, end));
        }
    }

    private Optional<QueryPosition> positionOf(RunningQuery version) {
        return version.discarded()
                .leftovers()
                .map(left -> new QueryPosition(version.figures().watermark(), left.streams(), false))
                .or(() -> Optional.ofNullable(oldGraph).flatMap(running -> running.positionOf(version)));
    }

    /** @param sameDestination whether the new version's results go where the old one's stand: to its sink, or into the rows of its view */
    void carryOut(boolean sameDestination) {
        versions.keySet().forEach(version -> version.version().supersede());
        boolean startsElsewhere = QueryStart.of(next.plan()).isPresent()
                && !QueryStart.of(next.plan()).equals(QueryStart.of(old.plan()));
        if (next.keepsView() && !sameDestination) {
            refill(startsElsewhere);
        } else if (places.isEmpty() || startsElsewhere || !readsOnlyLiveStreams()) {
            retract(sameDestination);
            FirstVersionStart.prepare(List.of(next), graph);
            if (!startsElsewhere
                    && graph.liveStreams().stream()
                            .allMatch(stream -> stream.replay().isEmpty())) {
                passBacklog();
            }
        } else {
            takeOver(sameDestination);
        }
        if (oldGraph != null) {
            oldGraph.retire(List.copyOf(versions.keySet()));
        }
        old.discarded()
                .countLeftovers(graph.liveStreams().stream()
                        .flatMap(stream -> stream.subscription().stream())
                        .toList());
    }

    private boolean readsOnlyLiveStreams() {
        return next.planned().scans().stream().allMatch(scan -> scan.table() || !scan.finite());
    }

    private void takeOver(boolean sameDestination) {
        QueryReach reach = next.reach();
        if (reach.looksBack()) {
            graph.liveStreams().forEach(stream -> startOf(stream).wantHistory());
        }
        long open = open();
        long kept = keptFrom(reach.windowsFrom(open));
        long known = Math.max(kept, lacksColumnsUntil(open));
        boolean isPlain =
                versions.size() == 1 && !reach.looksBack() && !old.reach().looksBack();
        boolean mayFinish = mayFinish(sameDestination);
        if (isPlain && canPassBacklog()) {
            retract(sameDestination);
            next.version().startAt(old.version().from());
            passBacklog();
        } else if (isPlain
                ? backlogIsKept()
                : known <= reach.windowsFrom(open) && !(mayFinish && wouldRepeatRows(open))) {
            rebuild(open, known, sameDestination);
            if (reach.hasRowWindows() || !old.reach().hasRowWindows()) {
                versions.keySet().forEach(version -> version.discarded().forgo());
            }
        } else if (mayFinish) {
            finish(open, known);
        } else if (reach.hasTimeWindows() && !reach.hasRowWindows()) {
            startAt(Math.max(Math.max(open, EventTime.plus(latest(), 1)), reach.firstWhole(kept)));
            if (old.version().isOfRelation()) {
                retract(sameDestination);
            }
        } else if (canPassBacklog()
                && graph.liveStreams().stream()
                        .noneMatch(stream -> startOf(stream).hasHistory())) {
            retract(sameDestination);
            passBacklog();
        } else {
            rebuild(open, known, sameDestination);
        }
    }

    private boolean backlogIsKept() {
        return places.entrySet().stream()
                .allMatch(place -> startOf(place.getKey()).keepsBacklogOf(place.getValue()));
    }

    /** From when an earlier version's results are open. One that waited longer for late rows keeps those that the new one has as final. */
    private long openAt(QueryPosition at) {
        if (!old.revises() || old.version().isOfRelation() || latenessOf(next) >= latenessOf(old)) {
            return at.watermark();
        }
        return Math.max(at.watermark(), Math.min(FirstVersionStart.openFrom(graph), EventTime.plus(latest(), 1)));
    }

    private static long latenessOf(RunningQuery query) {
        return query.planned().scans().stream()
                .filter(Scan::takesLateRows)
                .mapToLong(Scan::lateBeyondSlack)
                .max()
                .orElse(0);
    }

    /** The time from which the new version can have every row, if it needs those from a time on. */
    private long keptFrom(long needed) {
        long kept = EventTime.BEGINNING;
        for (SourceNode stream : graph.liveStreams()) {
            SubscriptionStart start = startOf(stream);
            SubscriptionEndPosition end = places.get(stream);
            kept = Math.max(kept, end == null ? start.knownFrom() : start.knownFrom(end));
            kept = Math.max(kept, start.damagedUntil(needed, next.environment().warnings()::tell));
        }
        return kept;
    }

    /** The end of the kept rows that lack a column, if results that stand from a time on would be the worse for that. */
    private long lacksColumnsUntil(long from) {
        if (!old.revises() || latest() < from || old.version().isOfRelation()) {
            return EventTime.BEGINNING;
        }
        long until = EventTime.BEGINNING;
        for (SourceNode stream : places.keySet()) {
            String name = stream.scan().name();
            var columns = new HashSet<>(next.reach().columnsRead(name));
            columns.retainAll(old.reach().columnsRead(name));
            columns.addAll(next.reach().columnsRead(name, old.plan().schema().names()));
            if (startOf(stream).lacks(columns, next.reach().windowsFrom(from))) {
                until = Math.max(until, startOf(stream).unseen());
            }
        }
        return until;
    }

    /** Fills a view that has other columns than before. The old version's rows stay where the new one's would not be whole. */
    private void refill(boolean startsElsewhere) {
        QueryReach reach = next.reach();
        if (places.isEmpty() || next.version().isOfRelation() || reach.hasRowWindows()) {
            FirstVersionStart.refill(next, graph, EventTime.BEGINNING);
            return;
        }
        long kept = keptFrom(EventTime.BEGINNING);
        long whole = reach.firstWhole(kept);
        long lacking = lacksColumnsUntil(whole);
        long known = Math.max(kept, lacking);
        MaterializedView view = next.view().orElseThrow();
        if (known > reach.windowsFrom(open()) && !startsElsewhere && view.hasInherited() && canFinish()) {
            finish(open(), known);
            view.refillFrom(next.version().from());
        } else {
            FirstVersionStart.refill(next, graph, lacking == EventTime.BEGINNING ? whole : EventTime.plus(latest(), 1));
        }
    }

    /** The time from which the results of the earlier versions are open. */
    private long open() {
        return versions.entrySet().stream()
                .mapToLong(each -> Math.max(
                        openAt(each.getValue()), each.getKey().version().from()))
                .min()
                .orElseThrow();
    }

    private long latest() {
        return versions.keySet().stream()
                .mapToLong(version -> version.version().latest())
                .max()
                .orElseThrow();
    }

    /** Whether the old version has given rows ahead of its watermark that the new one would still hold back. */
    private boolean wouldRepeatRows(long open) {
        QueryReach before = old.reach();
        QueryReach after = next.reach();
        return !old.revises()
                && latest() >= open
                && (before.givesEarly()
                        ? !after.givesEarly() || next.revises()
                        : !before.holdsRowsBack() && after.holdsRowsBack() && !after.hasTimeWindows());
    }

    private void rebuild(long open, long known, boolean sameDestination) {
        long oldStart = old.reach().windowsFrom(open);
        // Shorter windows than the old version's open one have closed inside that, and nobody has given their rows.
        boolean fillsIn = versions.size() == 1
                && tumblesAt(oldStart)
                && (old.revises() || latest() < oldStart)
                && oldStart >= old.version().from()
                && next.reach().windowsFrom(open) > oldStart
                && next.reach().windowsFrom(oldStart) >= known;
        long from = fillsIn ? oldStart : open;
        next.version().startAt(from);
        boolean heldNothing = !old.reach().looksBack() && !next.reach().looksBack();
        next.version().rebuild(heldNothing ? EventTime.END : old.revises() ? from : EventTime.plus(latest(), 1));
        retract(sameDestination);
        replay(from);
    }

    /** Each stream's barrier lies where the old version has stopped. Changes are given once all that is kept has been read. */
    private void replay(long from) {
        if (old.dropped().losses().stream().anyMatch(tally -> tally.first().reason() == Loss.Reason.FAILED)) {
            next.version().inheritFailures();
        }
        for (SourceNode stream : graph.liveStreams()) {
            SubscriptionEndPosition end = places.get(stream);
            SubscriptionStart start = startOf(stream);
            stream.subscription()
                    .orElseThrow()
                    .replayFrom(
                            next.reach().replayFrom(from),
                            end != null && start.continues(end) && !next.revises()
                                    ? end.rowInHistory()
                                    : start.barrierAtEnd());
        }
    }

    private boolean tumblesAt(long start) {
        return !old.reach().hasRowWindows() && old.reach().windowsFrom(start) == start;
    }

    /** The old version needs a way to the place of the new one's results. */
    private boolean mayFinish(boolean sameDestination) {
        return (next.sink().isPresent()
                        ? sameDestination
                        : SinkColumns.of(old.planned()).equals(SinkColumns.of(next.planned())))
                && canFinish();
    }

    /** It needs its own connections, and an end to its windows. */
    private boolean canFinish() {
        return oldGraph != null
                && versions.keySet().stream()
                        .allMatch(version ->
                                version.isWanted() && !version.reach().hasRowWindows() && oldGraph.canCopy(version))
                && places.entrySet().stream()
                        .allMatch(place -> startOf(place.getKey()).isOnConnectionOf(place.getValue()))
                && versions.values().stream()
                        .flatMap(at -> at.streams().stream())
                        .allMatch(SubscriptionEndPosition::isStillRead);
    }

    private void finish(long open, long known) {
        long given = old.version().isOfRelation() ? open : Math.max(open, EventTime.plus(latest(), 1));
        long from = Math.max(
                Math.max(given, old.reach().firstWhole(open)), next.reach().firstWhole(known));
        long until = tumblesAt(old.reach().windowsFrom(from)) ? old.reach().firstWhole(from) : from;
        startAt(next.reach().hasTimeWindows() ? until : from);
        if (old.version().isOfRelation()) {
            next.version().rebuild(from);
        }
        for (RunningQuery version : versions.keySet()) {
            QueryDefinition own = old.finishing().stream()
                    .filter(earlier -> earlier.query().equals(version))
                    .map(FinishingQuery::definition)
                    .findFirst()
                    .orElse(definition);
            if (version.version().from() < until) {
                RunningQuery copy = FinishingQuery.of(
                                version.planned(),
                                own,
                                next,
                                ThreadLocalRandom.current().nextLong())
                        .query();
                copy.version().finish(version.version(), until);
                graph.addCopy(copy, requireNonNull(oldGraph), version, shared);
            }
            version.discarded().forgo();
        }
    }

    /** Has the new version give its results from a time on, with what is kept of the rows behind them. */
    private void startAt(long from) {
        next.version().startAt(from);
        replay(from);
    }

    /** What the old version has left standing goes just before the new one's rows come, or at once if those go elsewhere. */
    private void retract(boolean sameDestination) {
        versions.forEach((version, at) -> {
            if (sameDestination) {
                next.version().succeed(version.version(), openAt(at));
            } else if (old.sink().isEmpty()) {
                version.version().retract(openAt(at), old::give);
            }
        });
    }

    private boolean canPassBacklog() {
        return oldGraph != null
                && old.isWanted()
                && versions.values().stream().noneMatch(QueryPosition::replaying)
                && places.entrySet().stream()
                        .allMatch(place -> startOf(place.getKey()).isOnConnectionOf(place.getValue()));
    }

    private void passBacklog() {
        if (canPassBacklog()) {
            requireNonNull(oldGraph).passBacklog(old, graph);
        }
    }
}
