package weir.engine.runtime.state;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.problem.RunException;
import weir.api.state.KeyedState;

/** Reads some ranges of a keyed state, in the order of their keys, as they were when it was made. It needs no lock, and must be closed. */
public final class KeyedStateReader implements AutoCloseable {
    private final NamedKeyedState state;
    private final int prefixLength;
    private final NavigableMap<byte[], byte[]> unread = new TreeMap<>(Arrays::compareUnsigned);
    private final FrozenEntries entries;

    /** The keys from one to another, both included. Each is one row with the first columns of a key, or no columns for no bound. */
    public record Range(List<Column> from, List<Column> through) {}

    /**
     * @param keyedState one that a {@link StateBackend} gave
     * @param ranges no two overlap, unless they are equal
     */
    public KeyedStateReader(KeyedState keyedState, long namespace, List<Range> ranges) {
        state = (NamedKeyedState) keyedState;
        byte[] prefix = KeyEncoding.prefix(state.name(), namespace);
        prefixLength = prefix.length;
        for (Range range : ranges) {
            byte[] from = encode(prefix, range.from);
            byte[] to = KeyEncoding.end(encode(prefix, range.through));
            if (Arrays.compareUnsigned(from, to) < 0) {
                unread.put(from, to);
            }
        }
        entries = state.backend().freeze(unread);
    }

    private static byte[] encode(byte[] prefix, List<Column> key) {
        return key.isEmpty() ? prefix : KeyEncoding.encode(prefix, key).get(0);
    }

    /** At most so many entries, or null at the end. */
    public KeyedState.@Nullable Page next(int most) {
        var keys = new ArrayList<byte[]>();
        var values = new ArrayList<byte[]>();
        while (keys.size() < most && !unread.isEmpty()) {
            Map.Entry<byte[], byte[]> range = requireNonNull(unread.pollFirstEntry());
            try {
                entries.scan(range.getKey(), range.getValue(), (key, value) -> {
                    if (keys.size() == most) {
                        unread.put(key, range.getValue());
                        return false;
                    }
                    keys.add(key);
                    values.add(value);
                    return true;
                });
            } catch (IOException failure) {
                throw new RunException("stored rows cannot be read: " + failure.getMessage(), failure);
            }
        }
        return keys.isEmpty()
                ? null
                : new KeyedState.Page(KeyEncoding.decode(prefixLength, keys, state.keyTypes()), values);
    }

    @Override
    public void close() {
        entries.close();
    }
}
