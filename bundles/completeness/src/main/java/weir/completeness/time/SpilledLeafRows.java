package weir.completeness.time;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.operator.OperatorContext;
import weir.api.state.KeyedState;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;

/**
 * The times and numbers of leaves' rows that have left the heap. They lie in blocks that never change, by leaf and last time. Time is cut
 * into a few segments, each a namespace, so that old rows are dropped without a visit to each leaf.
 */
public final class SpilledLeafRows implements Stateful {
    /** The first version of a ledger's state that may refer to keyed state. */
    public static final int STATE_VERSION = 2;

    /** A leaf with fewer rows keeps them in the heap, where they take no more room than a block's key. */
    public static final int LEAST_ROWS = 8;

    private static final int BLOCK_ROWS = 512;
    private static final int BLOCKS_PER_PUT = 1024;
    private static final int LEAF_PAGE_BYTES = 4 << 10;
    private static final int SEGMENT_PAGE_BYTES = 256 << 10;

    /** A segment is full when it has one in so many of all the rows. */
    private static final int SEGMENTS = 4;

    private static final Span ALWAYS = new Span(EventTime.BEGINNING, EventTime.END);

    /** Takes one row. */
    @FunctionalInterface
    public interface RowConsumer {
        void take(long time, long number);
    }

    private static final class Segment {
        final long namespace;
        long rows;
        long latest = EventTime.BEGINNING;

        /** No block's first and last rows are further apart. */
        long longestBlock;

        final List<long[]> unwrittenKeys = new ArrayList<>();
        final List<byte @Nullable []> unwrittenBlocks = new ArrayList<>();

        Segment(long namespace) {
            this.namespace = namespace;
        }
    }

    private final KeyedState state;

    /** By their starts. The first also takes all earlier rows. */
    private final NavigableMap<Long, Segment> segments = new TreeMap<>();

    private long latest = EventTime.BEGINNING;
    private long blocks;
    private boolean isWriting;

    public SpilledLeafRows(OperatorContext context) {
        state = context.keyedState("leaf rows", List.of(Type.BIGINT, Type.BIGINT, Type.BIGINT));
    }

    /** As {@link KeyedState#isIncremental}. */
    public boolean isIncremental() {
        return state.isIncremental();
    }

    /** As {@link KeyedState#workingMemory}. */
    public long workingMemory() {
        return state.workingMemory();
    }

    /** Takes all the rows of each leaf that has enough. */
    public <T extends Stateful> void takeAll(LazyPerLeafState<T> leaves, Function<T, SortedTimeEntries> rowsOf) {
        leaves.forEachNumbered((own, leaf) -> {
            SortedTimeEntries rows = rowsOf.apply(own);
            if (rows.size() >= LEAST_ROWS) {
                add(leaf, rows, rows.size());
                rows.keepLast(0);
            }
        });
        flush();
        leaves.weigh();
    }

    /** Adds the first so many of a leaf's rows. They can be read after a {@link #flush}. */
    public void add(int leaf, SortedTimeEntries rows, int count) {
        if (!isWriting) {
            isWriting = true;
            startSegmentIfFull();
        }
        for (int from = 0; from < count; ) {
            Map.Entry<Long, Segment> floor = segments.floorEntry(rows.time(from));
            Map.Entry<Long, Segment> own = floor == null ? segments.firstEntry() : floor;
            Long next = segments.higherKey(own.getKey());
            int to = Math.min(Math.min(count, from + BLOCK_ROWS), next == null ? count : rows.countBefore(next));
            addBlock(own.getValue(), leaf, rows, from, to);
            from = to;
        }
    }

    private void startSegmentIfFull() {
        long all = segments.values().stream().mapToLong(segment -> segment.rows).sum();
        if (segments.isEmpty() || SEGMENTS * segments.lastEntry().getValue().rows >= all) {
            segments.computeIfAbsent(latest + 1, start -> new Segment(state.newNamespace()));
        }
    }

    /** Each row is written as its difference from the one before, which the store compresses well. */
    private void addBlock(Segment segment, int leaf, SortedTimeEntries rows, int from, int to) {
        var steps = new long[2 * (to - from)];
        for (int row = from; row < to; row++) {
            steps[row - from] = rows.time(row) - (row == from ? 0 : rows.time(row - 1));
            steps[to - from + row - from] = rows.number(row) - (row == from ? 0 : rows.number(row - 1));
        }
        var out = new StateWriter();
        out.writeLongs(steps);
        long last = rows.time(to - 1);
        segment.unwrittenKeys.add(new long[] {leaf, last, blocks++});
        segment.unwrittenBlocks.add(out.toBytes());
        segment.rows += to - from;
        segment.latest = Math.max(segment.latest, last);
        segment.longestBlock = Math.max(segment.longestBlock, last - rows.time(from));
        latest = Math.max(latest, last);
        if (segment.unwrittenBlocks.size() >= BLOCKS_PER_PUT) {
            write(segment);
        }
    }

    public void flush() {
        segments.values().forEach(this::write);
        isWriting = false;
    }

    private void write(Segment segment) {
        if (!segment.unwrittenBlocks.isEmpty()) {
            state.put(segment.namespace, columnsOf(segment.unwrittenKeys), segment.unwrittenBlocks);
            segment.unwrittenKeys.clear();
            segment.unwrittenBlocks.clear();
        }
    }

    private static List<Column> columnsOf(List<long[]> keys) {
        var columns = new ArrayList<Column>();
        for (int part = 0; part < keys.get(0).length; part++) {
            var values = new long[keys.size()];
            for (int row = 0; row < values.length; row++) {
                values[row] = keys.get(row)[part];
            }
            columns.add(new LongColumn(Type.BIGINT, values, null));
        }
        return columns;
    }

    public long countWithin(int leaf, Span span) {
        if (span.start() > latest) {
            return 0;
        }
        var count = new long[1];
        forEachWithin(leaf, span, (time, number) -> count[0]++);
        return count[0];
    }

    /** Hands over a leaf's rows within a span, in no order. */
    public void forEachWithin(int leaf, Span span, RowConsumer consumer) {
        boolean isFirst = true;
        for (Map.Entry<Long, Segment> segment : segments.entrySet()) {
            if ((isFirst || segment.getKey() < span.end()) && segment.getValue().latest >= span.start()) {
                forEachWithin(segment.getValue(), leaf, span, consumer);
            }
            isFirst = false;
        }
    }

    private void forEachWithin(Segment segment, int leaf, Span span, RowConsumer consumer) {
        List<Column> from = columnsOf(List.of(new long[] {leaf, span.start()}));
        for (Iterator<KeyedState.Page> pages = state.scan(segment.namespace, from, LEAF_PAGE_BYTES);
                pages.hasNext(); ) {
            KeyedState.Page page = pages.next();
            for (int block = 0; block < page.size(); block++) {
                if (keyOf(page, 0, block) != leaf || keyOf(page, 1, block) - segment.longestBlock >= span.end()) {
                    return;
                }
                decode(page, block, span, consumer);
            }
        }
    }

    private static long keyOf(KeyedState.Page page, int part, int block) {
        return ((LongColumn) page.keys().get(part)).get(block);
    }

    private static void decode(KeyedState.Page page, int block, Span span, RowConsumer consumer) {
        long[] steps = new StateReader(page.values().get(block), STATE_VERSION).readLongs();
        int rows = steps.length / 2;
        long time = 0;
        long number = 0;
        for (int row = 0; row < rows; row++) {
            time += steps[row];
            number += steps[rows + row];
            if (span.contains(time)) {
                consumer.take(time, number);
            }
        }
    }

    /** Drops most rows before a time. */
    public void forgetBefore(long time) {
        while (firstSegmentEndsBefore(time)) {
            state.clear(segments.pollFirstEntry().getValue().namespace);
        }
    }

    /** The same, and hands them over first, each leaf's in order. */
    public void forgetBefore(long time, ObjIntConsumer<SortedTimeEntries> consumer) {
        while (firstSegmentEndsBefore(time)) {
            long namespace = segments.pollFirstEntry().getValue().namespace;
            var rows = new SortedTimeEntries();
            int leaf = -1;
            for (Iterator<KeyedState.Page> pages = state.scan(namespace, List.of(), SEGMENT_PAGE_BYTES);
                    pages.hasNext(); ) {
                KeyedState.Page page = pages.next();
                for (int block = 0; block < page.size(); block++) {
                    if (keyOf(page, 0, block) != leaf && rows.size() > 0) {
                        consumer.accept(rows, leaf);
                        rows.dropFirst(rows.size());
                    }
                    leaf = (int) keyOf(page, 0, block);
                    decode(page, block, ALWAYS, rows::add);
                }
            }
            if (rows.size() > 0) {
                consumer.accept(rows, leaf);
            }
            state.clear(namespace);
        }
    }

    private boolean firstSegmentEndsBefore(long time) {
        return !segments.isEmpty() && segments.firstEntry().getValue().latest < time;
    }

    @Override
    public void save(StateWriter out) {
        flush();
        out.writeLong(latest);
        out.writeLong(blocks);
        out.writeList(segments.entrySet(), entry -> {
            Segment segment = entry.getValue();
            out.writeLongs(
                    new long[] {entry.getKey(), segment.namespace, segment.rows, segment.latest, segment.longestBlock});
        });
    }

    @Override
    public void restore(StateReader in) {
        if (in.version() < STATE_VERSION) {
            return;
        }
        latest = in.readLong();
        blocks = in.readLong();
        for (long[] saved : in.readList(in::readLongs)) {
            var segment = new Segment(saved[1]);
            segment.rows = saved[2];
            segment.latest = saved[3];
            segment.longestBlock = saved[4];
            segments.put(saved[0], segment);
        }
    }

    @Override
    public long footprint() {
        return 0;
    }
}
