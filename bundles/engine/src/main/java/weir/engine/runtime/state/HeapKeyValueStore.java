package weir.engine.runtime.state;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** Entries in the heap, which are saved whole. */
final class HeapKeyValueStore implements SortedKeyValueStore, FrozenEntries {
    /** A node of the tree, and the headers of two arrays. */
    private static final int ENTRY_BYTES = 80;

    private final NavigableMap<byte[], byte[]> entries = new TreeMap<>(Arrays::compareUnsigned);
    private long bytes;

    static HeapKeyValueStore restore(StateReader in) {
        var store = new HeapKeyValueStore();
        for (int left = in.readInt(); left > 0; left--) {
            store.put(in.readBytes(), in.readBytes());
        }
        return store;
    }

    @Override
    public void put(List<byte[]> keys, List<byte @Nullable []> values) {
        for (int index = 0; index < keys.size(); index++) {
            put(keys.get(index), values.get(index));
        }
    }

    private void put(byte[] key, byte @Nullable [] value) {
        byte[] replaced = value == null ? entries.remove(key) : entries.put(key, value);
        bytes += bytesOf(key, value) - bytesOf(key, replaced);
    }

    private static long bytesOf(byte[] key, byte @Nullable [] value) {
        return value == null ? 0 : (long) ENTRY_BYTES + key.length + value.length;
    }

    @Override
    public List<byte @Nullable []> get(List<byte[]> keys) {
        var values = new ArrayList<byte @Nullable []>(keys.size());
        keys.forEach(key -> values.add(entries.get(key)));
        return values;
    }

    @Override
    public void scan(byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor) {
        for (var entry : entries.subMap(from, to).entrySet()) {
            if (!visitor.test(entry.getKey(), entry.getValue())) {
                return;
            }
        }
    }

    @Override
    public void remove(byte[] from, byte[] to) {
        Map<byte[], byte[]> range = entries.subMap(from, to);
        range.forEach((key, value) -> bytes -= bytesOf(key, value));
        range.clear();
    }

    @Override
    public FrozenEntries freeze(Map<byte[], byte[]> ranges) {
        var copy = new HeapKeyValueStore();
        ranges.forEach((from, to) -> copy.entries.putAll(entries.subMap(from, to)));
        return copy;
    }

    void copyTo(SortedKeyValueStore other) throws IOException {
        other.put(new ArrayList<>(entries.keySet()), new ArrayList<byte @Nullable []>(entries.values()));
    }

    @Override
    public List<String> save(StateWriter out) {
        out.writeInt(entries.size());
        entries.forEach((key, value) -> {
            out.writeBytes(key);
            out.writeBytes(value);
        });
        return List.of();
    }

    @Override
    public long footprint() {
        return bytes;
    }

    @Override
    public void close() {
        entries.clear();
        bytes = 0;
    }
}
