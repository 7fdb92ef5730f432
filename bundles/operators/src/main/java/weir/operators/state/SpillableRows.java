package weir.operators.state;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.operator.OperatorContext;
import weir.api.state.KeyedState;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.support.rows.RowBuffer;

/** Rows in their order of arrival: the earlier ones as blocks in keyed state, once it has spilled, and the rest in the heap. */
public final class SpillableRows implements Stateful, Iterable<Batch> {
    private static final int BLOCK_ROWS = 4096;
    private static final long MOST_TEXT_BYTES = 32 << 20;

    private final KeyedState state;
    private final List<Type> types;
    private final long textBytes;
    private RowBuffer recent;
    private long namespace = SpillConstants.NO_NAMESPACE;
    private long blocks;
    private long storedRows;
    private long storedBytes;

    /** The last event time of the stored rows, if they are in order of time, and else {@link EventTime#END}. */
    private long storedUpTo = EventTime.BEGINNING;

    /** @param state from {@link #stateIn} */
    public SpillableRows(KeyedState state, List<Type> types) {
        this(state, types, 0);
    }

    /** For rows that are not read side by side with others, so that their texts may take some of the working memory then. */
    public static SpillableRows readAlone(KeyedState state, List<Type> types) {
        return new SpillableRows(state, types, Math.min(MOST_TEXT_BYTES, state.workingMemory() / 2));
    }

    private SpillableRows(KeyedState state, List<Type> types, long textBytes) {
        this.textBytes = textBytes;
        this.state = state;
        this.types = types;
        recent = new RowBuffer(types);
    }

    /** The state in which any number of these keep their blocks. */
    public static KeyedState stateIn(OperatorContext context) {
        return context.keyedState("rows", List.of(Type.BIGINT));
    }

    public void add(Batch rows) {
        recent.add(rows);
    }

    public long size() {
        return storedRows + recent.size();
    }

    /** The heap that all the rows would take. */
    public long bytes() {
        return storedBytes + recent.footprint();
    }

    /** The rows in batches, of which none is empty. Stored ones are read as they are asked for. */
    @Override
    public Iterator<Batch> iterator() {
        Iterator<Batch> inHeap = recent.batches().iterator();
        var reader = new SharedTextBlockCodec.Reader(types);
        return new Iterator<>() {
            private long block;

            @Override
            public boolean hasNext() {
                return block < blocks || inHeap.hasNext();
            }

            @Override
            public Batch next() {
                return block < blocks
                        ? reader.read(requireNonNull(
                                state.get(namespace, keyOf(block++)).get(0)))
                        : inHeap.next();
            }
        };
    }

    /** All the rows, in the heap. */
    public RowBuffer load() {
        if (blocks == 0) {
            return recent;
        }
        var all = new RowBuffer(types);
        forEach(all::add);
        return all;
    }

    /** Hands over the rows by event time, ties in order of arrival. */
    public void forEachByTime(Consumer<Batch> taker) {
        long latest = storedUpTo;
        for (Batch rows : recent.batches()) {
            latest = after(latest, rows);
        }
        if (latest != EventTime.END) {
            forEach(taker);
        } else if (blocks == 0) {
            taker.accept(RowBuffer.byTime(recent.rows()));
        } else {
            new ExternalSort(state, types).byTime(this, taker);
        }
    }

    private static long after(long earlier, Batch rows) {
        long latest = earlier;
        for (long time : rows.times()) {
            if (time < latest) {
                return EventTime.END;
            }
            latest = time;
        }
        return latest;
    }

    @Override
    public void spill() {
        if (recent.size() == 0) {
            return;
        }
        if (namespace == SpillConstants.NO_NAMESPACE) {
            namespace = state.newNamespace();
        }
        // Nothing counts until all is written, so that a write which fails can be tried again.
        var writer = new SharedTextBlockCodec.Writer(textBytes);
        long next = blocks;
        long latest = storedUpTo;
        for (Batch rows : recent.batches()) {
            latest = after(latest, rows);
            for (int from = 0; from < rows.size(); from += BLOCK_ROWS) {
                byte[] block = writer.write(rows.slice(from, Math.min(rows.size(), from + BLOCK_ROWS)));
                state.put(namespace, keyOf(next++), List.of(block));
            }
        }
        blocks = next;
        storedUpTo = latest;
        storedRows += recent.size();
        storedBytes += recent.footprint();
        recent = new RowBuffer(types);
    }

    /** Frees the rows. It may not be used afterwards. */
    public void discard() {
        recent = new RowBuffer(types);
        if (namespace != SpillConstants.NO_NAMESPACE) {
            state.clear(namespace);
        }
    }

    /** Frees the rows, which still count in its {@link #size}. */
    public void forgetRows() {
        countOnly(recent.size());
        discard();
        namespace = SpillConstants.NO_NAMESPACE;
        blocks = 0;
    }

    /** Counts rows that nobody will read. */
    public void countOnly(int rows) {
        storedRows += rows;
    }

    private static List<Column> keyOf(long block) {
        return List.of(Column.repeat(Type.BIGINT, block, 1));
    }

    @Override
    public void save(StateWriter out) {
        if (blocks > 0 || state.isIncremental()) {
            spill();
        }
        out.writeLongs(new long[] {namespace, blocks, storedRows, storedBytes, storedUpTo});
        recent.save(out);
    }

    @Override
    public void restore(StateReader in) {
        if (in.version() >= SpillConstants.STATE_VERSION) {
            long[] stored = in.readLongs();
            namespace = stored[0];
            blocks = stored[1];
            storedRows = stored[2];
            storedBytes = stored[3];
            storedUpTo = stored[4];
        }
        recent.restore(in);
    }

    @Override
    public long footprint() {
        return recent.footprint();
    }
}
