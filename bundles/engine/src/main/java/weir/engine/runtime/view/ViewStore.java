package weir.engine.runtime.view;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.state.KeyedState;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.planner.view.ViewLayout;
import weir.engine.planner.view.ViewScan;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.state.KeyedStateReader;
import weir.engine.runtime.state.KeyedStateSnapshot;
import weir.engine.runtime.state.StateBackend;

/** The rows of a materialized view. One thread at a time changes them, and any may read them as they are between two changes. */
final class ViewStore implements Stateful {
    /** As the backend's max_state, of which it keeps a small share in the heap. A reader copies what it wants of that. */
    private static final long MOST_STATE_BYTES = 128 << 20;

    private static final int PAGE_ROWS = 2048;

    private final StateBackend backend;

    /** It is taken during a change, and while a reader finds its moment. */
    private final Semaphore turn = new Semaphore(1, true);

    private final ColumnVersions versions;
    private volatile long keptFrom = Long.MIN_VALUE;
    private volatile long longestWindow;

    ViewStore(ViewLayout layout, RuntimeEnvironment environment) {
        backend = new StateBackend(() -> new StateBackend.Limits(
                environment.stateFiles().orElse(null),
                Math.min(MOST_STATE_BYTES, EngineSettings.maxState(environment.settings(), true))));
        versions = new ColumnVersions(layout.columns());
        longestWindow = layout.key().windowLength();
    }

    ColumnVersions versions() {
        return versions;
    }

    /** @param layout that of the latest of its versions */
    ViewIndexes indexes(ViewLayout layout) {
        return new ViewIndexes(layout, versions, backend);
    }

    /** Keeps new readers waiting until {@link #endChange}. */
    void beginChange() {
        turn.acquireUninterruptibly();
    }

    void endChange() {
        turn.release();
    }

    /** @param changes rows with signs */
    void apply(ViewIndexes indexes, Batch changes) {
        Batch kept = indexes.notBefore(keptFrom, changes);
        List<Integer> times = indexes.layout().key().times();
        if (times.size() == 2) {
            var starts = (LongColumn) kept.column(times.get(0));
            var ends = (LongColumn) kept.column(times.get(1));
            longestWindow = IntStream.range(0, kept.size())
                    .filter(row -> !starts.isNull(row) && !ends.isNull(row))
                    .mapToLong(row -> ends.get(row) - starts.get(row))
                    .reduce(longestWindow, Math::max);
        }
        indexes.all().forEach(index -> index.apply(kept));
    }

    /** Drops the rows whose time or window lies wholly before a time. Readers need not wait, since they pass over those at once. */
    void dropBefore(ViewIndexes indexes, long time) {
        long from = keptFrom;
        long next = time - longestWindow;
        if (next > from) {
            keptFrom = next;
            Type type = indexes.layout().timeType();
            RowIndex byTime = indexes.startingWith(List.of());
            var expired = new KeyedStateReader.Range(
                    List.of(Column.repeat(type, from, 1)), List.of(Column.repeat(type, next - 1, 1)));
            readWhile(new KeyedStateReader(byTime.state(), RowIndex.NAMESPACE, List.of(expired)), page -> {
                Batch rows = byTime.entriesOf(page);
                indexes.all().forEach(index -> index.remove(rows));
                return true;
            });
        }
    }

    /** Gives the rows of one moment that a scan wants, and perhaps others. */
    void read(ViewIndexes indexes, ViewScan scan, Consumer<Batch> taker) throws InterruptedException {
        RowIndex index;
        KeyedStateReader reader;
        long from;
        turn.acquire();
        try {
            ViewLookup lookup = indexes.leadings().stream()
                    .map(leading ->
                            new ViewLookup(indexes.layout(), leading, scan.conditions(), keptFrom, longestWindow))
                    .max(Comparator.comparingInt(ViewLookup::selectivity))
                    .orElseThrow();
            index = indexes.startingWith(lookup.leading());
            reader = new KeyedStateReader(index.state(), RowIndex.NAMESPACE, lookup.ranges());
            from = keptFrom;
        } finally {
            turn.release();
        }
        var wanted = new AtomicLong(Objects.requireNonNullElse(scan.limit(), Long.MAX_VALUE));
        readWhile(reader, page -> {
            Batch kept = indexes.notBefore(from, index.rowsOf(page, 0));
            taker.accept(kept);
            return wanted.addAndGet(-kept.size()) > 0;
        });
    }

    private static void readWhile(KeyedStateReader reader, Predicate<KeyedState.Page> wantsMore) {
        try (reader) {
            KeyedState.Page page = reader.next(PAGE_ROWS);
            while (page != null && wantsMore.test(page)) {
                page = reader.next(PAGE_ROWS);
            }
        }
    }

    /** Gives the state files that it has named. */
    List<String> saveWithRows(StateWriter out) {
        KeyedStateSnapshot rows = backend.save(this, out);
        rows.write(out);
        return rows.files();
    }

    @Override
    public void save(StateWriter out) {
        out.writeLong(keptFrom);
        out.writeLong(longestWindow);
        versions.save(out);
    }

    /** Reads all that {@link #saveWithRows} wrote. */
    @Override
    public void restore(StateReader in) {
        keptFrom = in.readLong();
        longestWindow = in.readLong();
        versions.restore(in);
        backend.restore(KeyedStateSnapshot.read(in));
    }

    @Override
    public long footprint() {
        return 0;
    }

    /** Deletes its files, but for those that a checkpoint needs. */
    void close() {
        backend.close();
    }
}
