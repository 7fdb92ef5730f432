package weir.support.rows;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;

/** A multiset of rows, which keeps the order in which they were added. Of equal rows, the oldest is removed first. */
public final class RowMultiset implements Stateful {
    private final List<Type> types;
    private final int compared;
    private final Map<Long, BoxedRow> inOrder = new LinkedHashMap<>();
    private final Map<BoxedRow, Deque<Long>> tickets = new HashMap<>();
    private long nextTicket;
    private long bytes;

    public RowMultiset(List<Type> types) {
        this(types, types.size());
    }

    /** @param compared how many of the first columns tell whether rows are equal */
    public RowMultiset(List<Type> types, int compared) {
        this.types = types;
        this.compared = compared;
    }

    public void add(BoxedRow row) {
        Long ticket = nextTicket++;
        inOrder.put(ticket, row);
        tickets.computeIfAbsent(keyOf(row), unused -> new ArrayDeque<>(1)).add(ticket);
        bytes += 2 * row.footprint();
    }

    /** Removes one such row, and says whether there was one. */
    public boolean remove(BoxedRow row) {
        Deque<Long> equal = tickets.get(keyOf(row));
        if (equal == null) {
            return false;
        }
        BoxedRow removed = Objects.requireNonNull(inOrder.remove(equal.remove()));
        if (equal.isEmpty()) {
            tickets.remove(keyOf(row));
        }
        bytes -= 2 * removed.footprint();
        return true;
    }

    private BoxedRow keyOf(BoxedRow row) {
        return compared == row.size() ? row : row.slice(0, compared);
    }

    public boolean isEmpty() {
        return inOrder.isEmpty();
    }

    /** A view of the rows, oldest first. */
    public Collection<BoxedRow> rows() {
        return inOrder.values();
    }

    @Override
    public void save(StateWriter out) {
        BoxedRow.write(out, types, rows());
    }

    @Override
    public void restore(StateReader in) {
        BoxedRow.read(in).forEach(this::add);
    }

    @Override
    public long footprint() {
        return bytes;
    }
}
