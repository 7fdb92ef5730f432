package weir.support.rows;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;

/**
 * Pieces of state in the order of their keys. The footprint is kept up by measuring only the pieces that were handed
 * out since it was last asked for.
 */
public final class SortedStateMap<K extends Comparable<K>, T extends Stateful> implements Stateful {
    private static final int BYTES_PER_PIECE = 256;

    /** How keys are stored. */
    public record KeyCodec<K>(BiConsumer<StateWriter, K> writer, Function<StateReader, K> reader) {
        public static final KeyCodec<Long> TIMES = new KeyCodec<>(StateWriter::writeLong, StateReader::readLong);

        public static KeyCodec<BoxedRow> rows(List<Type> types) {
            return new KeyCodec<>(
                    (out, key) -> BoxedRow.write(out, types, List.of(key)),
                    in -> BoxedRow.read(in).get(0));
        }
    }

    private final KeyCodec<K> keys;
    private final Function<K, T> maker;
    private final NavigableMap<K, T> pieces = new TreeMap<>();
    private final IdentityHashMap<T, Long> measured = new IdentityHashMap<>();
    private Set<T> handedOut = identitySet();
    private long bytes;

    public SortedStateMap(KeyCodec<K> keys, Function<K, T> maker) {
        this.keys = keys;
        this.maker = maker;
    }

    /** The piece for a key, made if need be. It may be changed until the footprint is next asked for. */
    public T at(K key) {
        T piece = pieces.computeIfAbsent(key, maker);
        handedOut.add(piece);
        return piece;
    }

    /** A view, whose pieces are for reading. */
    public NavigableMap<K, T> view() {
        return Collections.unmodifiableNavigableMap(pieces);
    }

    public boolean isEmpty() {
        return pieces.isEmpty();
    }

    public K firstKey() {
        return pieces.firstKey();
    }

    /** Takes out the piece for a key, or a new one if there is none. */
    public T remove(K key) {
        T piece = pieces.remove(key);
        if (piece == null) {
            return maker.apply(key);
        }
        handedOut.remove(piece);
        bytes -= Objects.requireNonNullElse(measured.remove(piece), 0L);
        return piece;
    }

    @Override
    public void save(StateWriter out) {
        out.writeInt(pieces.size());
        pieces.forEach((key, piece) -> {
            keys.writer().accept(out, key);
            piece.save(out);
        });
    }

    @Override
    public void restore(StateReader in) {
        for (int left = in.readInt(); left > 0; left--) {
            at(keys.reader().apply(in)).restore(in);
        }
    }

    @Override
    public void spill() {
        pieces.values().forEach(Stateful::spill);
        handedOut.addAll(pieces.values());
    }

    @Override
    public long footprint() {
        if (!handedOut.isEmpty()) {
            for (T piece : handedOut) {
                long now = BYTES_PER_PIECE + piece.footprint();
                bytes += now - Objects.requireNonNullElse(measured.put(piece, now), 0L);
            }
            handedOut = identitySet();
        }
        return bytes;
    }

    private static <T> Set<T> identitySet() {
        return Collections.newSetFromMap(new IdentityHashMap<>(2));
    }
}
