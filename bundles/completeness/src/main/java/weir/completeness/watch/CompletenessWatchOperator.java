package weir.completeness.watch;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.Output;
import weir.api.operator.Refresh;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.completeness.kinds.EvidenceKindRegistry;
import weir.completeness.ledger.EvidenceLedger;
import weir.completeness.ledger.EvidenceLedgers;
import weir.completeness.roster.PackedIntLists;
import weir.support.rows.CompositeState;

/**
 * Goes through event time, from one piece of news to the next. News of a node marks the queries that subscribe to it, and only
 * those are looked at again. Coverage is worked out only when a notice is due.
 */
final class CompletenessWatchOperator implements Operator {
    private final WatchedQueries watched;
    private final long interval;
    private final OperatorContext context;
    private final EvidenceLedgers ledgers;
    private final List<WatchedQueryWindows> windows;
    private final List<WatchedQueryGroup> groups = new ArrayList<>();

    /** For each query, its shape and its place among that one's queries. */
    private final int[] shapeOfQuery;

    private final int[] placeOfQuery;

    private final WatchNoticeBuffer notices;
    private @Nullable WatchSubscriptions subscriptions;
    private long now = EventTime.BEGINNING;

    /** @param interval news waits for the next multiple of this, or for a window to open or close */
    CompletenessWatchOperator(
            WatchedQueries watched, long interval, Schema schema, EvidenceKindRegistry kinds, OperatorContext context) {
        this.interval = interval;
        this.watched = watched;
        this.context = context;
        ledgers = new EvidenceLedgers(watched.ledgerInputs(), kinds, context);
        shapeOfQuery = watched.queries().stream()
                .mapToInt(WatchedQueries.WatchedQuery::shape)
                .toArray();
        placeOfQuery = new int[shapeOfQuery.length];
        windows = watched.shapes().stream()
                .map(shape -> new WatchedQueryWindows(shape, ledgers.each(), context))
                .toList();
        notices = new WatchNoticeBuffer(
                watched.queries().stream()
                        .map(WatchedQueries.WatchedQuery::name)
                        .toList(),
                schema);
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        ledgers.accept(input, rows);
    }

    @Override
    public void lose(int input, Losses losses, Output out) {
        ledgers.lose(input, losses);
    }

    @Override
    public long advance(long watermark, Output out) {
        if (watermark == EventTime.BEGINNING) {
            return watermark;
        }
        boolean ended = watermark == EventTime.END;
        windows.forEach(watchedWindows -> watchedWindows.skipLeapTo(watermark));
        long next = nextTime(ended);
        for (; next < watermark && ledgers.areReady(next, watermark); next = nextTime(ended)) {
            now = next;
            look(ended, out);
        }
        notices.flush(out);
        return Math.min(next, ledgers.readyBefore(watermark));
    }

    @Override
    public long deadline() {
        long nearest = EventTime.END;
        for (WatchedQueryWindows watchedWindows : windows) {
            nearest =
                    Math.min(nearest, watchedWindows.deadline(context.moments().watermark()));
        }
        return nearest;
    }

    @Override
    public Optional<Runnable> refresh(int input, Refresh table) {
        Runnable change = ledgers.refresh(input, table);
        return Optional.of(() -> {
            change.run();
            subscriptions = null;
            groups.clear();
        });
    }

    private long nextTime(boolean ended) {
        long next = EventTime.END;
        for (EvidenceLedger ledger : ledgers.each()) {
            next = Math.min(next, ledger.nextNews());
        }
        next = EventTime.plus(next, Math.floorMod(-next, interval));
        for (WatchedQueryWindows watchedWindows : windows) {
            next = Math.min(next, watchedWindows.nextChange(ended));
        }
        return Math.max(now, next);
    }

    private void look(boolean ended, Output out) {
        ledgers.readFor(now);
        boolean anyNews = ledgers.each().stream()
                .anyMatch(ledger -> ledger.evidenceStore().changedLeaves().isAll());
        subscribed()
                .update(this::horizon, query -> groups.get(shapeOfQuery[query]).mark(placeOfQuery[query]));
        groups.forEach(group -> group.look(now, ended, anyNews, out));
    }

    /** The rosters are known only now, when the tables have ended. */
    private WatchSubscriptions subscribed() {
        if (subscriptions == null) {
            subscriptions = new WatchSubscriptions(watched, ledgers.each(), context);
            var members = new PackedIntLists(
                    windows.size(),
                    shapeOfQuery,
                    IntStream.range(0, shapeOfQuery.length).toArray());
            for (int shape = 0; shape < windows.size(); shape++) {
                int[] queries = members.copy(shape);
                IntStream.range(0, queries.length).forEach(place -> placeOfQuery[queries[place]] = place);
                groups.add(new WatchedQueryGroup(
                        watched.shapes().get(shape), queries, windows.get(shape), subscriptions, notices));
            }
        }
        return subscriptions;
    }

    /** The earliest time of an account that a window may still ask about. */
    private long horizon(int account) {
        return now == EventTime.BEGINNING
                ? now
                : windows.stream()
                        .mapToLong(watchedWindows -> watchedWindows.horizon(account, now))
                        .reduce(now, Math::min);
    }

    @Override
    public int stateVersion() {
        return 2;
    }

    @Override
    public void save(StateWriter out) {
        out.writeLong(now);
        saved().save(out);
    }

    @Override
    public void restore(StateReader in) {
        now = in.readLong();
        saved().restore(in);
    }

    @Override
    public long footprint() {
        return saved().footprint() + (subscriptions == null ? 0 : subscriptions.footprint());
    }

    private Stateful saved() {
        return CompositeState.of(List.of(ledgers, CompositeState.of(windows)));
    }
}
