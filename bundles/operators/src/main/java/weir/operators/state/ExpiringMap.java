package weir.operators.state;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.state.KeyedState;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.operators.state.ExpiringEntry.Position;
import weir.support.keys.RowSorter;
import weir.support.rows.BoxedRow;

/**
 * Entries that are found by their keys, and in the order in which they expire. Those that it has spilled lie in keyed state in that order, so
 * that expiring them is a scan, and a second state tells each key's position. An entry in the heap overrules what is stored of its key.
 */
public final class ExpiringMap<E extends ExpiringEntry> {
    /** The entry, its key, and their nodes in the map and the tree. */
    private static final int BYTES_PER_ENTRY = 320;

    private static final List<Type> POSITION_TYPES = List.of(Type.BIGINT, Type.BIGINT);

    private final BoxedRowCodec keys;
    private final BiFunction<BoxedRow, StateReader, E> reader;

    /** Null if it may not spill. */
    private final @Nullable Stores stores;

    private final Map<BoxedRow, E> inHeap = new LinkedHashMap<>();
    private final NavigableSet<E> expiring = new TreeSet<>((one, other) ->
            one.expiry != other.expiry ? Long.compare(one.expiry, other.expiry) : Long.compare(one.rank, other.rank));

    /** Those that have yet to be removed from keyed state. */
    private final List<E> removed = new ArrayList<>();

    private long namespace = SpillRules.NO_NAMESPACE;
    private long size;
    private long bytes;

    /** No entry that is not in the heap expires before this. */
    private Position firstUnread = Position.NEVER;

    private List<List<Column>> fetched = List.of();
    private long bytesAfterSpill;
    private boolean ending;

    private record Stores(KeyedState entries, KeyedState positions) {}

    /**
     * @param states gives the keyed state of a name and some key types; null if all must stay in the heap
     * @param reader makes an entry of its key and of what it wrote
     */
    public ExpiringMap(
            String name,
            List<Type> keyTypes,
            @Nullable BiFunction<String, List<Type>, KeyedState> states,
            BiFunction<BoxedRow, StateReader, E> reader) {
        this.reader = reader;
        keys = new BoxedRowCodec(keyTypes);
        stores = states == null || keyTypes.isEmpty()
                ? null
                : new Stores(states.apply(name, POSITION_TYPES), states.apply(name + " by key", keyTypes));
    }

    /** Brings the entries of some batches of keys into the heap, where they stay until the next fetch or {@link #spill}. */
    public void fetch(List<List<Column>> batches) {
        fetched = batches;
        batches.forEach(this::read);
    }

    private void read(List<Column> wanted) {
        if (size == inHeap.size() || wanted.isEmpty()) {
            return;
        }
        writeRemovals();
        List<Position> positions = stores().positions.get(namespace, wanted).stream()
                .filter(Objects::nonNull)
                .map(ByteBuffer::wrap)
                .map(position -> new Position(position.getLong(), position.getLong()))
                .distinct()
                .toList();
        List<byte @Nullable []> values = stores().entries.get(namespace, columnsOf(positions));
        for (int index = 0; index < positions.size(); index++) {
            load(positions.get(index), requireNonNull(values.get(index)));
        }
    }

    /** The key must have been {@linkplain #fetch fetched}. */
    public @Nullable E get(BoxedRow key) {
        return inHeap.get(key);
    }

    /** Adds one for a key that has none. It does not expire until it is {@linkplain #update updated}. */
    public void add(E entry, long rank) {
        entry.rank = rank;
        inHeap.put(entry.key, entry);
        size++;
        bytes += BYTES_PER_ENTRY;
    }

    /** Notes that an entry has changed, and now takes so many bytes of heap. */
    public void update(E entry, long expiry, long rank, long footprint) {
        entry.changed = true;
        bytes += footprint - entry.footprint;
        entry.footprint = footprint;
        if (expiry != entry.expiry || rank != entry.rank) {
            if (entry.expiry != EventTime.END) {
                expiring.remove(entry);
            }
            entry.expiry = expiry;
            entry.rank = rank;
            if (expiry != EventTime.END) {
                expiring.add(entry);
            }
        }
    }

    public void remove(E entry) {
        boolean passed = ending && entry.position().equals(entry.stored);
        update(entry, EventTime.END, entry.rank, 0);
        inHeap.remove(entry.key);
        size--;
        bytes -= BYTES_PER_ENTRY;
        if (size == 0 && namespace != SpillRules.NO_NAMESPACE) {
            stores().entries.clear(namespace);
            stores().positions.clear(namespace);
            namespace = SpillRules.NO_NAMESPACE;
            firstUnread = Position.NEVER;
            removed.clear();
        } else if (entry.stored != null && !passed) {
            removed.add(entry);
            if (removed.size() >= SpillRules.ENTRIES_PER_PUT) {
                writeRemovals();
            }
        }
    }

    /** The entry that expires first, if any ever does. Any entry that was got before must be got again. */
    public @Nullable E first() {
        while (firstUnread.expiry() != EventTime.END
                && (expiring.isEmpty() || expiring.first().position().compareTo(firstUnread) >= 0)) {
            readPage();
        }
        return expiring.isEmpty() ? null : expiring.first();
    }

    /** From now on entries only expire, in order, and nothing is saved. That spares removing them from keyed state. */
    public void beginToEnd() {
        ending = true;
        fetched = List.of();
    }

    /** In the order in which they were added, if it has never spilled. */
    public Collection<E> inHeap() {
        return inHeap.values();
    }

    /** As {@link Stateful#spill}. */
    public void spill() {
        if (stores == null) {
            return;
        }
        write(entry -> entry.footprint <= SpillRules.LARGEST_ENTRY_BYTES);
        for (Iterator<E> each = inHeap.values().iterator(); each.hasNext(); ) {
            E entry = each.next();
            if (entry.footprint <= SpillRules.LARGEST_ENTRY_BYTES) {
                firstUnread = earlier(firstUnread, entry.position());
                bytes -= BYTES_PER_ENTRY + entry.footprint;
                each.remove();
            }
        }
        expiring.clear();
        inHeap.values().stream().filter(large -> large.expiry != EventTime.END).forEach(expiring::add);
        fetched = List.of();
        bytesAfterSpill = bytes;
    }

    /** @return false if the entries are in the heap alone, and the caller must write them */
    public boolean save(StateWriter out) {
        if (stores != null && (namespace != SpillRules.NO_NAMESPACE || stores.entries.isIncremental())) {
            write(entry -> true);
        }
        out.writeLong(namespace);
        if (namespace == SpillRules.NO_NAMESPACE) {
            return false;
        }
        Position first = expiring.isEmpty()
                ? firstUnread
                : earlier(firstUnread, expiring.first().position());
        out.writeLong(size);
        out.writeLong(first.expiry());
        out.writeLong(first.rank());
        return true;
    }

    /** @return false if the caller has written the entries, and must add them */
    public boolean restore(StateReader in) {
        namespace = in.version() < SpillRules.STATE_VERSION ? SpillRules.NO_NAMESPACE : in.readLong();
        if (namespace == SpillRules.NO_NAMESPACE) {
            return false;
        }
        size = in.readLong();
        firstUnread = new Position(in.readLong(), in.readLong());
        return true;
    }

    public long footprint() {
        return bytes;
    }

    private void readPage() {
        // One call may read all the entries, and keep many with a later expiry.
        if (bytes - bytesAfterSpill > stores().entries.workingMemory()) {
            List<List<Column>> needed = fetched;
            spill();
            fetch(needed);
            bytesAfterSpill = bytes;
        }
        writeRemovals();
        Iterator<KeyedState.Page> pages = stores().entries
                .scan(namespace, columnsOf(List.of(firstUnread)), SpillRules.pageBytes(stores().entries, 1));
        if (!pages.hasNext()) {
            firstUnread = Position.NEVER;
            return;
        }
        KeyedState.Page page = pages.next();
        long[] expiries = ((LongColumn) page.keys().get(0)).values();
        long[] ranks = ((LongColumn) page.keys().get(1)).values();
        for (int index = 0; index < page.size(); index++) {
            load(new Position(expiries[index], ranks[index]), page.values().get(index));
        }
        firstUnread = new Position(expiries[page.size() - 1], ranks[page.size() - 1] + 1);
    }

    private void load(Position position, byte[] value) {
        StateReader in = SpillRules.reader(value);
        BoxedRow key = keys.read(in);
        if (!inHeap.containsKey(key)) {
            long footprint = in.readLong();
            E entry = reader.apply(key, in);
            inHeap.put(key, entry);
            bytes += BYTES_PER_ENTRY;
            update(entry, position.expiry(), position.rank(), footprint);
            entry.stored = position;
            entry.changed = false;
        }
    }

    /** Writes those of some entries that have changed. */
    private void write(Predicate<E> wanted) {
        writeRemovals();
        List<E> changed = inHeap.values().stream()
                .filter(entry -> entry.changed && wanted.test(entry))
                .toList();
        if (!changed.isEmpty() && namespace == SpillRules.NO_NAMESPACE) {
            namespace = stores().entries.newNamespace();
        }
        inPieces(changed, some -> {
            eraseEntries(some);
            stores().entries
                    .put(
                            namespace,
                            columnsOf(some.stream().map(E::position).toList()),
                            some.stream().<byte @Nullable []>map(this::bytesOf).toList());
        });
        // Keys that come in order are written several times as fast.
        List<E> byKey = IntStream.of(RowSorter.byColumns(keysOf(changed), changed.size()))
                .mapToObj(changed::get)
                .toList();
        inPieces(
                byKey,
                some -> stores().positions
                        .put(
                                namespace,
                                keysOf(some),
                                some.stream()
                                        .<byte @Nullable []>map(entry -> bytesOf(entry.position()))
                                        .toList()));
        for (E entry : changed) {
            entry.stored = entry.position();
            entry.changed = false;
        }
    }

    private void inPieces(List<E> entries, Consumer<List<E>> taker) {
        for (int from = 0; from < entries.size(); from += SpillRules.ENTRIES_PER_PUT) {
            taker.accept(entries.subList(from, Math.min(entries.size(), from + SpillRules.ENTRIES_PER_PUT)));
        }
    }

    private void writeRemovals() {
        if (!removed.isEmpty()) {
            eraseEntries(removed);
            stores().positions.put(namespace, keysOf(removed), Collections.nCopies(removed.size(), null));
            removed.clear();
        }
    }

    private void eraseEntries(List<E> some) {
        List<Position> positions = some.stream()
                .map(entry -> entry.stored)
                .filter(Objects::nonNull)
                .toList();
        stores().entries.put(namespace, columnsOf(positions), Collections.nCopies(positions.size(), null));
    }

    private byte[] bytesOf(E entry) {
        var out = new StateWriter();
        keys.write(entry.key, out);
        out.writeLong(entry.footprint);
        entry.write(out);
        return out.toBytes();
    }

    private static byte[] bytesOf(Position position) {
        return ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(position.expiry())
                .putLong(position.rank())
                .array();
    }

    private List<Column> keysOf(List<E> some) {
        return BoxedRow.toColumns(keys.types(), some.stream().map(E::key).toList());
    }

    private static List<Column> columnsOf(List<Position> positions) {
        return List.of(
                new LongColumn(
                        Type.BIGINT,
                        positions.stream().mapToLong(Position::expiry).toArray(),
                        null),
                new LongColumn(
                        Type.BIGINT,
                        positions.stream().mapToLong(Position::rank).toArray(),
                        null));
    }

    private static Position earlier(Position one, Position other) {
        return one.compareTo(other) <= 0 ? one : other;
    }

    private Stores stores() {
        return requireNonNull(stores);
    }
}
