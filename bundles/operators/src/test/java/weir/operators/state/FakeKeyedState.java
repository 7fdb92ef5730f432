package weir.operators.state;

import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.state.KeyedState;
import weir.support.rows.BoxedRow;

/** Sorted maps of boxed keys, with little working memory. */
final class FakeKeyedState implements KeyedState {
    private final Map<Long, NavigableMap<BoxedRow, byte[]>> namespaces = new HashMap<>();
    private final List<Type> types;
    private long lastNamespace;

    FakeKeyedState(List<Type> types) {
        this.types = types;
    }

    long size() {
        return namespaces.values().stream().mapToLong(Map::size).sum();
    }

    private NavigableMap<BoxedRow, byte[]> entries(long namespace) {
        return namespaces.computeIfAbsent(namespace, first -> new TreeMap<>());
    }

    @Override
    public long newNamespace() {
        return ++lastNamespace;
    }

    @Override
    public void put(long namespace, List<Column> keys, List<byte[]> values) {
        for (int row = 0; row < values.size(); row++) {
            byte[] value = values.get(row);
            entries(namespace).compute(BoxedRow.of(keys, row), (key, before) -> value);
        }
    }

    @Override
    public List<byte[]> get(long namespace, List<Column> keys) {
        return BoxedRow.allOf(keys, keys.get(0).size()).stream()
                .map(entries(namespace)::get)
                .toList();
    }

    @Override
    public Iterator<Page> scan(long namespace, List<Column> from, int pageBytes) {
        return entries(namespace).tailMap(BoxedRow.of(from, 0)).entrySet().stream()
                .map(entry -> new Page(BoxedRow.toColumns(types, List.of(entry.getKey())), List.of(entry.getValue())))
                .iterator();
    }

    @Override
    public void clear(long namespace) {
        namespaces.remove(namespace);
    }

    @Override
    public boolean isIncremental() {
        return false;
    }

    @Override
    public long workingMemory() {
        return 4000;
    }
}
