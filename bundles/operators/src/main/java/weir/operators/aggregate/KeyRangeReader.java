package weir.operators.aggregate;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.api.state.KeyedState;
import weir.operators.state.SpillConstants;

/** Reads tables that are too large for the heap side by side, one range of keys after the other. */
final class KeyRangeReader {
    private final CompiledAggregate aggregate;
    private final StoredGroups table;
    private final Iterator<KeyedState.Page> pages;
    private StoredGroups.@Nullable Encoded page;
    private int next;

    private KeyRangeReader(CompiledAggregate aggregate, StoredGroups table, int pageBytes) {
        this.aggregate = aggregate;
        this.table = table;
        pages = table.scan(pageBytes);
        readPage();
    }

    /** @param taker gets for each range, in order, a table in the heap for each of the given ones */
    static void forEach(CompiledAggregate aggregate, List<GroupTable> tables, Consumer<List<GroupTable>> taker) {
        int pageBytes = SpillConstants.pageBytes(aggregate.state(), tables.size());
        List<StoredGroups> stored = tables.stream().map(GroupTable::store).toList();
        List<KeyRangeReader> readers = stored.stream()
                .map(table -> new KeyRangeReader(aggregate, table, pageBytes))
                .toList();
        for (StoredGroups.Encoded bound = firstToEnd(readers); bound != null; bound = firstToEnd(readers)) {
            var range = new ArrayList<GroupTable>();
            for (KeyRangeReader reader : readers) {
                range.add(reader.takeUpToLastOf(bound));
            }
            taker.accept(range);
        }
    }

    /** Of the pages at hand, that whose last key is the least. Each table's keys up to that one have been read. */
    private static StoredGroups.@Nullable Encoded firstToEnd(List<KeyRangeReader> readers) {
        StoredGroups.Encoded first = null;
        for (KeyRangeReader reader : readers) {
            StoredGroups.Encoded page = reader.page;
            if (page != null && (first == null || compareWithLast(page, page.size() - 1, first) < 0)) {
                first = page;
            }
        }
        return first;
    }

    private GroupTable takeUpToLastOf(StoredGroups.Encoded bound) {
        var part = new GroupTable(aggregate);
        if (page != null) {
            int from = next;
            while (next < page.size() && compareWithLast(page, next, bound) <= 0) {
                next++;
            }
            part.expecting(next - from).load(page.slice(from, next));
            if (next == page.size()) {
                readPage();
            }
        }
        return part;
    }

    private void readPage() {
        KeyedState.Page read = pages.hasNext() ? pages.next() : null;
        page = read == null ? null : table.decode(read.keys(), read.values());
        next = 0;
    }

    private static int compareWithLast(StoredGroups.Encoded groups, int row, StoredGroups.Encoded other) {
        int order = 0;
        for (int key = 0; order == 0 && key < groups.keys().size(); key++) {
            order = groups.keys().get(key).compare(row, other.keys().get(key), other.size() - 1);
        }
        return order;
    }
}
