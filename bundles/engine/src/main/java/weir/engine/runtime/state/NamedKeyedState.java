package weir.engine.runtime.state;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.state.KeyedState;

/** One keyed state of a step. Its name and the namespace are the first bytes of each of its keys in the backend. */
record NamedKeyedState(StateBackend backend, String name, List<Type> keyTypes) implements KeyedState {
    @Override
    public long newNamespace() {
        return backend.newNamespace();
    }

    @Override
    public void put(long namespace, List<Column> keys, List<byte @Nullable []> values) {
        byte[] prefix = KeyEncoding.prefix(name, namespace);
        if (keys.size() != keyTypes.size() || keys.get(0).size() != values.size()) {
            throw new IllegalArgumentException("the keyed state " + name + " needs a whole key for each value");
        }
        if (!values.isEmpty()) {
            backend.put(prefix, encode(prefix, keys), values);
        }
    }

    @Override
    public List<byte @Nullable []> get(long namespace, List<Column> keys) {
        return backend.get(encode(KeyEncoding.prefix(name, namespace), keys));
    }

    @Override
    public Iterator<Page> scan(long namespace, List<Column> from, int pageBytes) {
        byte[] prefix = KeyEncoding.prefix(name, namespace);
        return new Pages(prefix, from.isEmpty() ? prefix : encode(prefix, from).get(0), pageBytes);
    }

    @Override
    public void clear(long namespace) {
        backend.clear(KeyEncoding.prefix(name, namespace));
    }

    @Override
    public boolean isIncremental() {
        return backend.isIncremental();
    }

    @Override
    public long workingMemory() {
        return backend.workingMemory();
    }

    private List<byte[]> encode(byte[] prefix, List<Column> keys) {
        List<Type> given = keys.stream().map(Column::type).toList();
        if (given.size() > keyTypes.size() || !given.equals(keyTypes.subList(0, given.size()))) {
            throw new IllegalArgumentException(
                    "the keyed state " + name + " has keys of " + keyTypes + ", not " + given);
        }
        return KeyEncoding.encode(prefix, keys);
    }

    private final class Pages implements Iterator<Page> {
        private final byte[] prefix;
        private final int pageBytes;
        private byte[] from;
        private List<byte[]> keys = new ArrayList<>();
        private List<byte[]> values = new ArrayList<>();
        private long bytes;

        Pages(byte[] prefix, byte[] from, int pageBytes) {
            this.prefix = prefix;
            this.from = from;
            this.pageBytes = pageBytes;
        }

        @Override
        public boolean hasNext() {
            if (keys.isEmpty()) {
                backend.scan(from, KeyEncoding.end(prefix), (key, value) -> {
                    keys.add(key);
                    values.add(value);
                    bytes += key.length + value.length;
                    return bytes < pageBytes;
                });
            }
            return !keys.isEmpty();
        }

        @Override
        public Page next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            var page = new Page(KeyEncoding.decode(prefix.length, keys, keyTypes), values);
            byte[] last = keys.get(keys.size() - 1);
            from = Arrays.copyOf(last, last.length + 1);
            keys = new ArrayList<>();
            values = new ArrayList<>();
            bytes = 0;
            return page;
        }
    }
}
