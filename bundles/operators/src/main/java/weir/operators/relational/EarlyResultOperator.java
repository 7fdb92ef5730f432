package weir.operators.relational;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.operator.Losses;
import weir.api.operator.Moments;
import weir.api.operator.OperatorContext;
import weir.api.operator.Output;
import weir.api.state.KeyedState;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.support.keys.RowSorter;
import weir.support.rows.CompositeState;
import weir.support.rows.MomentQueue;
import weir.support.rows.RowBuffer;
import weir.support.rows.SortedStateMap;

/**
 * Revises an open window's result at each moment at which its rows change. Within a moment, windows take their turns in order. When the heap
 * is short, the windows that have rested longest leave it first.
 */
final class EarlyResultOperator extends RelationalOperator {
    /** Fewer rows than this simply wait for their moment. */
    private static final long LEAST_PRELOADED_BYTES = 1 << 20;

    private static final int MOST_ROWS_OF_A_STRAGGLER = 1024;

    private final List<int[]> boundColumns;
    private final List<MomentQueue> arrived;
    private final Moments moments;
    private final KeyedState state;
    private final SortedStateMap<WindowBounds, SpillableComputation> open;
    private final boolean preloads;
    private final Set<WindowBounds> preloaded = new TreeSet<>();
    private long nextPreloadAt = LEAST_PRELOADED_BYTES;
    private long uses;
    private long bytesAfterEviction;

    EarlyResultOperator(
            RelationalOperatorFactory factory,
            OperatorContext context,
            Function<WindowBounds, IncrementalComputation> maker) {
        super(factory);
        boundColumns = factory.boundColumns();
        moments = context.moments();
        state = context.keyedState("windows", List.of(Type.BIGINT));
        open = new SortedStateMap<>(
                factory.frames(), window -> new SpillableComputation(state, () -> maker.apply(window)));
        preloads = maker.apply(WindowBounds.NONE).preloads();
        arrived = IntStream.range(0, boundColumns.size())
                .mapToObj(input -> new MomentQueue(factory.types(input)))
                .toList();
    }

    @Override
    public boolean takesRowsAhead() {
        return preloads;
    }

    @Override
    void take(int input, Batch rows) {
        arrived.get(input).add(rows);
        if (arrived.get(0).footprint() > nextPreloadAt) {
            preload();
        }
    }

    /** Hands over the batches that belong wholly to one window's first revision, unless an earlier row of that window must wait. */
    private void preload() {
        if (!preloads) {
            return;
        }
        MomentQueue queue = arrived.get(0);
        long latestWaiting = EventTime.BEGINNING;
        List<Batch> waiting = queue.takeAll();
        for (Batch rows : waiting) {
            var windows = new ArrayList<WindowBounds>();
            WindowBounds.split(rows, boundColumns.get(0), (window, run) -> windows.add(window));
            WindowBounds window = windows.get(0);
            SpillableComputation known = open.view().get(window);
            int moment = rows.moment(0);
            if (windows.size() == 1
                    && window.time() > latestWaiting
                    && moment == rows.moment(rows.size() - 1)
                    && (known == null ? isFirstRevision(window, moment, waiting) : known.preloadedAt == moment)) {
                use(window).preload(rows);
                open.at(window).preloadedAt = moment;
                preloaded.add(window);
            } else {
                queue.add(rows);
                latestWaiting = Math.max(latestWaiting, Collections.max(windows).time());
            }
        }
        nextPreloadAt = 2 * queue.footprint() + LEAST_PRELOADED_BYTES;
    }

    /** A window that gave no rows may have had its groups opened by another input before a straggler, whose moment has few rows. */
    private boolean isFirstRevision(WindowBounds window, int moment, List<Batch> waiting) {
        return arrived.size() == 1
                || waiting.stream()
                                .filter(rows -> rows.times()[0] == window.time()
                                        && rows.moment(0) == moment
                                        && rows.moment(rows.size() - 1) == moment)
                                .mapToInt(Batch::size)
                                .sum()
                        > MOST_ROWS_OF_A_STRAGGLER;
    }

    @Override
    public long advance(long watermark, Output out) {
        Map<WindowBounds, List<List<Batch>>> changes = takeArrived();
        if (changes.size() == 1) {
            changes.forEach((window, rows) -> revise(window, rows, out));
        } else if (!changes.isEmpty()) {
            var results = new InOrderOfMoments(out);
            changes.forEach((window, rows) -> revise(window, rows, results));
            results.flush();
        }
        while (!open.isEmpty() && open.firstKey().time() < watermark) {
            open.remove(open.firstKey()).discard();
        }
        return watermark;
    }

    private void revise(WindowBounds window, List<List<Batch>> byInput, Output out) {
        var rows = new ArrayList<Batch>(byInput.size());
        byInput.forEach(batches -> rows.add(MomentQueue.concat(factory.types(rows.size()), batches)));
        boolean isFirst = !open.view().containsKey(window);
        if (preloaded.remove(window)) {
            finishFirstRevision(window, rows, out);
        }
        if (rows.stream().anyMatch(some -> !some.isEmpty())) {
            use(window).apply(ChangesByInstant.byMoment(window.time(), withTable(rows, isFirst), factory.table()), out);
        }
        // A few stragglers can bring back all the windows, long before the query is weighed again.
        if (open.footprint() - state.workingMemory() > Math.max(state.workingMemory(), bytesAfterEviction)) {
            evictDownTo(state.workingMemory());
        }
    }

    /** Takes the rows of its moment out of the list. */
    private void finishFirstRevision(WindowBounds window, List<Batch> rows, Output out) {
        int moment = open.at(window).preloadedAt;
        open.at(window).preloadedAt = MomentQueue.NEVER;
        var first = new ArrayList<Batch>(rows.size());
        for (int input = 0; input < rows.size(); input++) {
            Batch all = rows.get(input);
            int end = 0;
            while (end < all.size() && all.moment(end) <= moment) {
                end++;
            }
            first.add(all.slice(0, end));
            rows.set(input, all.slice(end, all.size()));
        }
        use(window).apply(ChangesByInstant.atMoment(window.time(), moment, first, factory.table()), out);
    }

    private IncrementalComputation use(WindowBounds window) {
        SpillableComputation computation = open.at(window);
        computation.lastUse = ++uses;
        return computation.get();
    }

    @Override
    public void spill() {
        preload();
        evictDownTo(0);
    }

    /** The window that was used last only shrinks, since to move it as a whole for each batch would be far too slow. */
    private void evictDownTo(long bytes) {
        List<WindowBounds> byUse = open.view().entrySet().stream()
                .filter(window -> window.getValue().footprint() > 0)
                .sorted(Comparator.comparingLong(window -> window.getValue().lastUse))
                .map(Map.Entry::getKey)
                .toList();
        for (int place = 0; place < byUse.size() && open.footprint() > bytes; place++) {
            SpillableComputation computation = open.at(byUse.get(place));
            if (place + 1 < byUse.size()) {
                computation.spill();
            } else {
                computation.shrink();
            }
        }
        bytesAfterEviction = open.footprint();
    }

    /** For each window and input, its rows of this run of moments, in their order. */
    private Map<WindowBounds, List<List<Batch>>> takeArrived() {
        var byWindow = new TreeMap<WindowBounds, List<List<Batch>>>();
        for (WindowBounds window : preloaded) {
            if (open.at(window).preloadedAt <= moments.last()) {
                byWindow.put(window, noRows());
            }
        }
        for (int index = 0; index < arrived.size(); index++) {
            int input = index;
            while (arrived.get(input).nextMoment() <= moments.last()) {
                WindowBounds.split(
                        RowBuffer.byTime(arrived.get(input).takeSome(moments.last())),
                        boundColumns.get(input),
                        (window, run) -> byWindow.computeIfAbsent(window, unused -> noRows())
                                .get(input)
                                .add(run));
            }
        }
        nextPreloadAt = LEAST_PRELOADED_BYTES;
        return byWindow;
    }

    private List<List<Batch>> noRows() {
        var byInput = new ArrayList<List<Batch>>(arrived.size());
        arrived.forEach(input -> byInput.add(new ArrayList<>()));
        return byInput;
    }

    @Override
    public List<Stateful> parts() {
        return List.of(table, CompositeState.of(arrived), open);
    }

    @Override
    public void save(StateWriter out) {
        super.save(out);
        if (state.isIncremental()) {
            // They have shrunk, and are weighed anew.
            open.view().keySet().forEach(open::at);
        }
    }

    @Override
    public void restore(StateReader in) {
        super.restore(in);
        open.view().forEach((window, computation) -> {
            if (computation.preloadedAt != MomentQueue.NEVER) {
                preloaded.add(window);
            }
        });
    }

    /** Merges the revisions of several windows. */
    private final class InOrderOfMoments implements Output {
        private final Output out;
        private final List<Batch> gathered = new ArrayList<>();
        private int lastMoment;
        private boolean inOrder = true;

        InOrderOfMoments(Output out) {
            this.out = out;
        }

        @Override
        public void emit(Batch rows) {
            if (!rows.isEmpty()) {
                gathered.add(rows);
                inOrder &= rows.moment(0) >= lastMoment;
                lastMoment = rows.moment(rows.size() - 1);
            }
        }

        @Override
        public void lose(Losses losses) {
            out.lose(losses);
        }

        void flush() {
            if (gathered.isEmpty()) {
                return;
            }
            Batch all = MomentQueue.concat(factory.step().schema().types(), gathered);
            if (inOrder) {
                out.emit(all);
                return;
            }
            var moments = new long[all.size()];
            Arrays.setAll(moments, all::moment);
            out.emit(all.take(RowSorter.byTime(moments)));
        }
    }
}
