package weir.operators.aggregate;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.api.state.KeyedState;
import weir.operators.state.SpillConstants;

/** Reads tables that are too large for the heap side by side, one range of keys after the other. */
final class SpilledGroupRangeReader {
    private final CompiledAggregate aggregate;
    private final SpilledAggregateGroups table;
    private final Iterator<KeyedState.Page> pages;
    private SpilledAggregateGroups.@Nullable Encoded page;
    private int next;

    private SpilledGroupRangeReader(CompiledAggregate aggregate, SpilledAggregateGroups table, int pageBytes) {
        this.aggregate = aggregate;
        this.table = table;
        pages = table.scan(pageBytes);
        readPage();
    }

    /** @param taker gets for each range, in order, a table in the heap for each of the given ones */
    static void forEach(
            CompiledAggregate aggregate, List<AggregateHashTable> tables, Consumer<List<AggregateHashTable>> taker) {
        int pageBytes = SpillConstants.pageBytes(aggregate.state(), tables.size());
        List<SpilledAggregateGroups> stored =
                tables.stream().map(AggregateHashTable::store).toList();
        List<SpilledGroupRangeReader> readers = stored.stream()
                .map(table -> new SpilledGroupRangeReader(aggregate, table, pageBytes))
                .toList();
        for (SpilledAggregateGroups.Encoded bound = firstToEnd(readers); bound != null; bound = firstToEnd(readers)) {
            var range = new ArrayList<AggregateHashTable>();
            for (SpilledGroupRangeReader reader : readers) {
                range.add(reader.takeUpToLastOf(bound));
            }
            taker.accept(range);
        }
    }

    /** Of the pages at hand, that whose last key is the least. Each table's keys up to that one have been read. */
    private static SpilledAggregateGroups.@Nullable Encoded firstToEnd(List<SpilledGroupRangeReader> readers) {
        SpilledAggregateGroups.Encoded first = null;
        for (SpilledGroupRangeReader reader : readers) {
            SpilledAggregateGroups.Encoded page = reader.page;
            if (page != null && (first == null || compareWithLast(page, page.size() - 1, first) < 0)) {
                first = page;
            }
        }
        return first;
    }

    private AggregateHashTable takeUpToLastOf(SpilledAggregateGroups.Encoded bound) {
        var part = new AggregateHashTable(aggregate);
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

    private static int compareWithLast(
            SpilledAggregateGroups.Encoded groups, int row, SpilledAggregateGroups.Encoded other) {
        int order = 0;
        for (int key = 0; order == 0 && key < groups.keys().size(); key++) {
            order = groups.keys().get(key).compare(row, other.keys().get(key), other.size() - 1);
        }
        return order;
    }
}
