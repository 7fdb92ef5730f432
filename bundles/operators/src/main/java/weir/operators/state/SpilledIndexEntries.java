package weir.operators.state;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.state.KeyedState;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.support.keys.RowSorter;

/**
 * The entries of a {@link SpillableIndex} in keyed state. They lie in the order in which they expire, so that expiring them is a scan, and a
 * second state tells each key's position.
 */
final class SpilledIndexEntries {
    private static final List<Type> POSITION_TYPES = List.of(Type.BIGINT, Type.BIGINT);

    private final List<Type> keyTypes;
    private final KeyedState entries;
    private final KeyedState positions;

    long namespace = SpillConstants.NO_NAMESPACE;

    /** Some entries as they were read. Each reader gives an entry's footprint, and then what it wrote. */
    record EntriesRead(List<Column> keys, List<ExpiryPosition> positions, List<StateReader> values) {}

    SpilledIndexEntries(String name, List<Type> keyTypes, BiFunction<String, List<Type>, KeyedState> states) {
        this.keyTypes = keyTypes;
        entries = states.apply(name, POSITION_TYPES);
        positions = states.apply(name + " by key", keyTypes);
    }

    /** Whether any entry has been written since it was last cleared. */
    boolean isInUse() {
        return namespace != SpillConstants.NO_NAMESPACE;
    }

    boolean isIncremental() {
        return entries.isIncremental();
    }

    long workingMemory() {
        return entries.workingMemory();
    }

    /** The entries of those keys that have one. */
    EntriesRead get(List<Column> keys) {
        var found = new ArrayList<ExpiryPosition>();
        for (byte[] position : positions.get(namespace, keys)) {
            if (position != null) {
                ByteBuffer words = ByteBuffer.wrap(position);
                found.add(new ExpiryPosition(words.getLong(), words.getLong()));
            }
        }
        return decode(found, entries.get(namespace, columnsOf(found)));
    }

    /** The first page from a position on. It is empty if there is no entry. */
    EntriesRead pageFrom(ExpiryPosition first) {
        Iterator<KeyedState.Page> pages =
                entries.scan(namespace, columnsOf(List.of(first)), SpillConstants.pageBytes(entries, 1));
        if (!pages.hasNext()) {
            return decode(List.of(), List.of());
        }
        KeyedState.Page page = pages.next();
        long[] expiries = ((LongColumn) page.keys().get(0)).values();
        long[] ranks = ((LongColumn) page.keys().get(1)).values();
        var found = new ArrayList<ExpiryPosition>(page.size());
        for (int index = 0; index < page.size(); index++) {
            found.add(new ExpiryPosition(expiries[index], ranks[index]));
        }
        return decode(found, page.values());
    }

    /** Writes entries in the place of what was stored of them. If that fails, it can be tried again. */
    <E extends SpillableIndexEntry> void put(List<E> changed, Function<List<E>, List<Column>> keysOf) {
        if (!changed.isEmpty() && !isInUse()) {
            namespace = entries.newNamespace();
        }
        // One entry may move to where another lay.
        inPieces(changed, this::erase);
        inPieces(changed, some -> {
            List<Column> keys = keysOf.apply(some);
            var values = new ArrayList<byte @Nullable []>(some.size());
            for (E entry : some) {
                values.add(encode(keys, values.size(), entry));
            }
            entries.put(namespace, columnsOf(some.stream().map(E::position).toList()), values);
            some.forEach(entry -> entry.stored = entry.position());
        });
        // Keys that come in order are written several times as fast.
        List<E> byKey = IntStream.of(RowSorter.byColumns(keysOf.apply(changed), changed.size()))
                .mapToObj(changed::get)
                .toList();
        inPieces(
                byKey,
                some -> positions.put(
                        namespace,
                        keysOf.apply(some),
                        some.stream()
                                .<byte @Nullable []>map(SpilledIndexEntries::positionOf)
                                .toList()));
    }

    void remove(List<? extends SpillableIndexEntry> removed, List<Column> keys) {
        erase(removed);
        positions.put(namespace, keys, Collections.nCopies(removed.size(), null));
    }

    void clear() {
        entries.clear(namespace);
        positions.clear(namespace);
        namespace = SpillConstants.NO_NAMESPACE;
    }

    /** Removes them from where they lay. */
    private void erase(List<? extends SpillableIndexEntry> some) {
        List<ExpiryPosition> left = some.stream()
                .map(entry -> entry.stored)
                .filter(Objects::nonNull)
                .toList();
        entries.put(namespace, columnsOf(left), Collections.nCopies(left.size(), null));
    }

    private static <E> void inPieces(List<E> all, Consumer<List<E>> taker) {
        for (int from = 0; from < all.size(); from += SpillConstants.ENTRIES_PER_PUT) {
            taker.accept(all.subList(from, Math.min(all.size(), from + SpillConstants.ENTRIES_PER_PUT)));
        }
    }

    private static byte[] encode(List<Column> keys, int row, SpillableIndexEntry entry) {
        var out = new StateWriter();
        for (Column key : keys) {
            out.writeValue(key, row);
        }
        out.writeLong(entry.footprint);
        entry.write(out);
        return out.toBytes();
    }

    private EntriesRead decode(List<ExpiryPosition> found, List<? extends byte @Nullable []> values) {
        List<StateReader> readers = values.stream()
                .map(value -> SpillConstants.reader(requireNonNull(value)))
                .toList();
        return new EntriesRead(
                keyTypes.stream().map(type -> readKeys(type, readers)).toList(), found, readers);
    }

    private static Column readKeys(Type type, List<StateReader> readers) {
        var keys = new ColumnBuilder(type, readers.size());
        for (StateReader in : readers) {
            in.readValue(type, keys);
        }
        return keys.build();
    }

    private static byte[] positionOf(SpillableIndexEntry entry) {
        return ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(entry.expiry)
                .putLong(entry.rank)
                .array();
    }

    private static List<Column> columnsOf(List<ExpiryPosition> some) {
        var expiries = new long[some.size()];
        var ranks = new long[some.size()];
        for (int index = 0; index < ranks.length; index++) {
            expiries[index] = some.get(index).expiry();
            ranks[index] = some.get(index).rank();
        }
        return List.of(new LongColumn(Type.BIGINT, expiries, null), new LongColumn(Type.BIGINT, ranks, null));
    }
}
