package weir.engine.runtime.revision;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.operator.Loss;
import weir.api.state.KeyedState;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.engine.runtime.intake.batch.IntakeBatchCodec;
import weir.engine.runtime.store.ChecksummedSections;
import weir.support.keys.RowSorter;
import weir.support.rows.RowBuffer;

/** Rows and losses in keyed state, filed by slices of event time. Within a slice they keep the order in which they were added. */
final class RowsByTime implements Stateful {
    /** Fewer rows than this wait in the heap, so that each stored piece is worth its key. */
    private static final int MOST_WAITING = 16_384;

    private static final int BYTES_PER_SLICE = 100;
    private static final int BYTES_PER_VALUE = 24;

    private final KeyedState state;
    private final List<Type> types;
    private final NavigableMap<Long, Slice> slices = new TreeMap<>();
    private final Set<Long> unstored = new LinkedHashSet<>();
    private long namespace;
    private long nextPiece;
    private long rows;
    private int waitingRows;

    /** What one slice holds. */
    record Contents(Batch rows, List<Loss> losses) {}

    private static final class Slice {
        final List<Long> pieces = new ArrayList<>();
        final List<Loss> losses = new ArrayList<>();

        @Nullable
        RowBuffer waiting;

        long rows;
    }

    /** @param state one with a single BIGINT as its key */
    RowsByTime(KeyedState state, List<Type> types) {
        this.state = state;
        this.types = types;
    }

    /** @param sliceOf gives the number of a time's slice */
    void add(Batch more, LongUnaryOperator sliceOf) {
        long[] times = more.times();
        var numbers = new long[times.length];
        for (int row = 0; row < times.length; row++) {
            numbers[row] = row > 0 && times[row] == times[row - 1] ? numbers[row - 1] : sliceOf.applyAsLong(times[row]);
        }
        boolean inOrder = IntStream.range(1, numbers.length).allMatch(row -> numbers[row - 1] <= numbers[row]);
        int[] order = inOrder ? null : RowSorter.byTime(numbers);
        Batch sorted = order == null ? more : more.take(order);
        long[] sortedNumbers = order == null
                ? numbers
                : IntStream.of(order).mapToLong(row -> numbers[row]).toArray();
        for (int from = 0, to; from < times.length; from = to) {
            to = EventTime.firstAtOrAfter(sortedNumbers, from, sortedNumbers[from] + 1);
            add(sortedNumbers[from], sorted.slice(from, to));
        }
    }

    void add(long number, Batch more) {
        if (!more.isEmpty()) {
            waitingOf(number, more.size()).add(more.withMoments(null));
            storeIfMany();
        }
    }

    void add(long number, Loss loss) {
        var unused = waitingOf(number, 1);
        requireNonNull(slices.get(number)).losses.add(loss);
        storeIfMany();
    }

    private RowBuffer waitingOf(long number, int more) {
        Slice slice = slices.computeIfAbsent(number, first -> new Slice());
        slice.waiting = slice.waiting == null ? new RowBuffer(types) : slice.waiting;
        unstored.add(number);
        slice.rows += more;
        rows += more;
        waitingRows += more;
        return slice.waiting;
    }

    private void storeIfMany() {
        if (waitingRows >= MOST_WAITING) {
            spill();
        }
    }

    /** The numbers of the slices that hold anything. It is a view. */
    NavigableSet<Long> slices() {
        return slices.navigableKeySet();
    }

    /** Losses count as rows. */
    long rows() {
        return rows;
    }

    long rowsBefore(long number) {
        return slices.headMap(number).values().stream()
                .mapToLong(slice -> slice.rows)
                .sum();
    }

    Contents read(long number) {
        var batches = new ArrayList<Batch>();
        var losses = new ArrayList<Loss>();
        Slice slice = slices.get(number);
        if (slice != null && !slice.pieces.isEmpty()) {
            for (byte[] piece : state.get(namespace, keysOf(slice.pieces))) {
                StateReader in = ChecksummedSections.reader(requireNonNull(piece));
                batches.add(in.readBatch());
                losses.addAll(IntakeBatchCodec.readLosses(in));
            }
        }
        if (slice != null && slice.waiting != null) {
            batches.addAll(slice.waiting.batches());
            losses.addAll(slice.losses);
        }
        return new Contents(RowBuffer.concat(types, batches), losses);
    }

    void remove(long number) {
        Slice slice = slices.remove(number);
        if (slice != null) {
            rows -= slice.rows;
            waitingRows -= slice.waiting == null ? 0 : slice.waiting.size() + slice.losses.size();
            unstored.remove(number);
            if (!slice.pieces.isEmpty()) {
                state.put(
                        namespace,
                        keysOf(slice.pieces),
                        Collections.<byte @Nullable []>nCopies(slice.pieces.size(), null));
            }
        }
    }

    void removeBefore(long number) {
        List.copyOf(slices.headMap(number).keySet()).forEach(this::remove);
    }

    /** It may not be used afterwards. */
    void delete() {
        if (namespace != 0) {
            state.clear(namespace);
        }
    }

    @Override
    public void spill() {
        var numbers = new ArrayList<Long>();
        var pieces = new ArrayList<byte @Nullable []>();
        for (long number : unstored) {
            Slice slice = requireNonNull(slices.get(number));
            pieces.add(ChecksummedSections.bytesOf(out -> writeWaiting(out, slice)));
            numbers.add(nextPiece);
            slice.pieces.add(nextPiece++);
            slice.waiting = null;
            slice.losses.clear();
        }
        if (!pieces.isEmpty()) {
            namespace = namespace == 0 ? state.newNamespace() : namespace;
            state.put(namespace, keysOf(numbers), pieces);
        }
        unstored.clear();
        waitingRows = 0;
    }

    private static void writeWaiting(StateWriter out, Slice slice) {
        requireNonNull(slice.waiting).save(out);
        IntakeBatchCodec.writeLosses(out, slice.losses);
    }

    static List<Column> keysOf(List<Long> numbers) {
        return List.of(new LongColumn(
                Type.BIGINT, numbers.stream().mapToLong(Long::longValue).toArray(), null));
    }

    @Override
    public void save(StateWriter out) {
        out.writeLong(namespace);
        out.writeLong(nextPiece);
        out.writeList(slices.entrySet(), entry -> {
            Slice slice = entry.getValue();
            out.writeLong(entry.getKey());
            out.writeLong(slice.rows);
            out.writeList(slice.pieces, out::writeLong);
            out.writeBoolean(slice.waiting != null);
            if (slice.waiting != null) {
                writeWaiting(out, slice);
            }
        });
    }

    @Override
    public void restore(StateReader in) {
        namespace = in.readLong();
        nextPiece = in.readLong();
        for (int left = in.readInt(); left > 0; left--) {
            long number = in.readLong();
            var slice = new Slice();
            slices.put(number, slice);
            slice.rows = in.readLong();
            rows += slice.rows;
            slice.pieces.addAll(in.readList(in::readLong));
            if (in.readBoolean()) {
                RowBuffer waiting = waitingOf(number, 0);
                waiting.restore(in);
                slice.losses.addAll(IntakeBatchCodec.readLosses(in));
                waitingRows += waiting.size() + slice.losses.size();
            }
        }
    }

    @Override
    public long footprint() {
        return (long) BYTES_PER_SLICE * slices.size() + (long) BYTES_PER_VALUE * waitingRows * (types.size() + 1);
    }
}
