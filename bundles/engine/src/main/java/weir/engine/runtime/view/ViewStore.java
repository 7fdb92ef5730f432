package weir.engine.runtime.view;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.state.KeyedState;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.engine.planner.plan.ResultKey;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.planner.view.ViewLayout;
import weir.engine.planner.view.ViewScan;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.state.KeyedStateReader;
import weir.engine.runtime.state.KeyedStateSnapshot;
import weir.engine.runtime.state.StateBackend;

/**
 * The rows of a materialized view, in the order of their group, of its further columns and of their time. One thread at a time changes them, and any may
 * read them as they are between two changes.
 */
final class ViewStore implements Stateful {
    /** As the backend's max_state, of which it keeps a small share in the heap. A reader copies what it wants of that. */
    private static final long MOST_STATE_BYTES = 128 << 20;

    /** Each index is a copy of the rows, so only so many of a group's first columns get one. */
    private static final int MOST_INDEXED_COLUMNS = 4;

    private static final int PAGE_ROWS = 2048;

    private final ViewLayout layout;
    private final StateBackend backend;
    /** By the columns of the group that come before the time in each. */
    private final Map<List<Integer>, RowIndex> indexes = new LinkedHashMap<>();
    /** It is taken during a change, and while a reader finds its moment. */
    private final Semaphore turn = new Semaphore(1, true);

    private volatile long keptFrom = Long.MIN_VALUE;
    private volatile long longestWindow;

    ViewStore(ViewLayout layout, RuntimeEnvironment environment) {
        this.layout = layout;
        backend = new StateBackend(() -> new StateBackend.Limits(
                environment.stateFiles().orElse(null),
                Math.min(MOST_STATE_BYTES, EngineSettings.maxState(environment.settings(), true))));
        ResultKey key = layout.key();
        addIndex(key.group());
        key.group().stream().limit(MOST_INDEXED_COLUMNS).skip(1).forEach(column -> addIndex(List.of(column)));
        if (!key.group().isEmpty() && !key.times().isEmpty()) {
            addIndex(List.of());
        }
        longestWindow = key.windowLength();
    }

    private void addIndex(List<Integer> leading) {
        ResultKey key = layout.key();
        indexes.put(
                leading,
                new RowIndex(
                        keyTypes -> backend.keyedState(Integer.toString(indexes.size()), keyTypes),
                        layout.columns().types(),
                        Stream.of(leading, key.times(), key.group())
                                .flatMap(List::stream)
                                .distinct()
                                .toList(),
                        key.unique()));
    }

    ViewLayout layout() {
        return layout;
    }

    /** Keeps new readers waiting until {@link #endChange}. */
    void beginChange() {
        turn.acquireUninterruptibly();
    }

    void endChange() {
        turn.release();
    }

    /** @param changes rows with signs */
    void apply(Batch changes) {
        Batch kept = notBefore(keptFrom, changes);
        List<Integer> times = layout.key().times();
        if (times.size() == 2) {
            var starts = (LongColumn) kept.column(times.get(0));
            var ends = (LongColumn) kept.column(times.get(1));
            longestWindow = IntStream.range(0, kept.size())
                    .filter(row -> !starts.isNull(row) && !ends.isNull(row))
                    .mapToLong(row -> ends.get(row) - starts.get(row))
                    .reduce(longestWindow, Math::max);
        }
        indexes.values().forEach(index -> index.apply(kept));
    }

    /** Drops the rows whose time or window lies wholly before a time. Readers need not wait, since they pass over those at once. */
    void dropBefore(long time) {
        long from = keptFrom;
        long next = time - longestWindow;
        if (next > from) {
            keptFrom = next;
            Type type = layout.columns().types().get(layout.key().times().get(0));
            RowIndex byTime = requireNonNull(indexes.get(List.<Integer>of()));
            var expired = new KeyedStateReader.Range(
                    List.of(Column.repeat(type, from, 1)), List.of(Column.repeat(type, next - 1, 1)));
            readWhile(byTime, new KeyedStateReader(byTime.state(), RowIndex.NAMESPACE, List.of(expired)), rows -> {
                indexes.values().forEach(index -> index.remove(rows));
                return true;
            });
        }
    }

    /** Gives the rows of one moment that a scan wants, and perhaps others. */
    void read(ViewScan scan, Consumer<Batch> taker) throws InterruptedException {
        RowIndex index;
        KeyedStateReader reader;
        long from;
        turn.acquire();
        try {
            ViewLookup lookup = indexes.keySet().stream()
                    .map(leading -> new ViewLookup(layout, leading, scan.conditions(), keptFrom, longestWindow))
                    .max(Comparator.comparingInt(ViewLookup::selectivity))
                    .orElseThrow();
            index = requireNonNull(indexes.get(lookup.leading()));
            reader = new KeyedStateReader(index.state(), RowIndex.NAMESPACE, lookup.ranges());
            from = keptFrom;
        } finally {
            turn.release();
        }
        var wanted = new AtomicLong(Objects.requireNonNullElse(scan.limit(), Long.MAX_VALUE));
        readWhile(index, reader, rows -> {
            Batch kept = notBefore(from, rows);
            taker.accept(kept);
            return wanted.addAndGet(-kept.size()) > 0;
        });
    }

    private static void readWhile(RowIndex index, KeyedStateReader reader, Predicate<Batch> wantsMore) {
        try (reader) {
            KeyedState.Page page = reader.next(PAGE_ROWS);
            while (page != null && wantsMore.test(index.rowsOf(page, 0))) {
                page = reader.next(PAGE_ROWS);
            }
        }
    }

    private Batch notBefore(long time, Batch rows) {
        if (time == Long.MIN_VALUE) {
            return rows;
        }
        var times = (LongColumn) rows.column(layout.key().times().get(0));
        return rows.take(IntStream.range(0, rows.size())
                .filter(row -> times.isNull(row) || times.get(row) >= time)
                .toArray());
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
    }

    /** Reads all that {@link #saveWithRows} wrote. */
    @Override
    public void restore(StateReader in) {
        keptFrom = in.readLong();
        longestWindow = in.readLong();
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
