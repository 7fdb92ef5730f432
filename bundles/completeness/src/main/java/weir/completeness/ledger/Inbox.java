package weir.completeness.ledger;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.held.Pile;
import weir.api.held.Row;
import weir.api.operator.Loss;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.roster.Hierarchy;

/**
 * The rows and losses that have come and not yet been read. A ledger reads them up to a cut: as far as the row that took
 * the watermark there. So what a label says does not depend on how far its batch happened to go.
 */
final class Inbox implements Stateful {
    /**
     * A loss, as far as a ledger cares.
     *
     * @param due the watermark when it was read, or its own time if that was still to come
     * @param key its values of the roster's keys
     */
    record Lost(long due, Loss.Reason reason, Span span, boolean timed, Row key) {}

    private final List<Type> types;
    private final List<String> keys;
    private final List<Type> keyTypes;
    private final long slack;
    private final Deque<Batch> batches = new ArrayDeque<>();
    private final NavigableMap<Long, List<Lost>> losses = new TreeMap<>();
    private int nextRow;
    private long heldRows;
    private long heldLosses;
    private long first = EventTime.END;
    private long last = EventTime.BEGINNING;

    Inbox(Account account) {
        Hierarchy hierarchy = account.hierarchy();
        types = account.feed().schema().types();
        keys = hierarchy == null ? List.of() : hierarchy.keys();
        keyTypes = account.feed().schema().select(keys).types();
        slack = account.slack();
    }

    void add(Batch rows) {
        if (!rows.isEmpty()) {
            batches.add(rows);
            heldRows += rows.size();
        }
    }

    void add(Loss loss) {
        if (loss.reason() != Loss.Reason.DUPLICATE) {
            boolean atOwnTime = loss.timed() && loss.span().start() == loss.noticed();
            Row key = Row.ofValues(keys.stream().map(loss.values()::get).toArray());
            add(new Lost(
                    atOwnTime ? loss.noticed() : EventTime.plus(loss.noticed(), -slack),
                    loss.reason(),
                    loss.span(),
                    loss.timed(),
                    key));
        }
    }

    private void add(Lost lost) {
        losses.computeIfAbsent(lost.due, unused -> new ArrayList<>()).add(lost);
        heldLosses++;
    }

    /** The time of the earliest row that has been read, or {@link EventTime#END}. */
    long first() {
        return first;
    }

    /** The time of the latest row that has been read, or {@link EventTime#BEGINNING}. */
    long last() {
        return last;
    }

    /** The watermark after the rows that have been read. */
    long mark() {
        return EventTime.plus(last, -slack);
    }

    boolean hasRows() {
        return !batches.isEmpty();
    }

    /** A cut must be after this to yield anything. */
    long nextDue() {
        return Math.min(
                batches.isEmpty() ? EventTime.END : mark(), losses.isEmpty() ? EventTime.END : losses.firstKey());
    }

    /** Some more of the rows before a cut, if there are any. */
    @Nullable
    Batch takeRows(long cut) {
        Batch batch = batches.peek();
        if (batch == null || mark() >= cut) {
            return null;
        }
        long[] times = batch.times();
        long lastAllowed = EventTime.plus(cut, slack);
        int from = nextRow;
        do {
            first = Math.min(first, times[nextRow]);
            last = Math.max(last, times[nextRow++]);
        } while (nextRow < times.length && last < lastAllowed);
        Batch taken = batch.slice(from, nextRow);
        heldRows -= taken.size();
        if (nextRow == times.length) {
            batches.remove();
            nextRow = 0;
        }
        return taken;
    }

    void takeLosses(long cut, Consumer<Lost> taker) {
        while (!losses.isEmpty() && losses.firstKey() < cut) {
            List<Lost> due = losses.pollFirstEntry().getValue();
            heldLosses -= due.size();
            due.forEach(taker);
        }
    }

    @Override
    public void save(StateWriter out) {
        out.writeLong(first);
        out.writeLong(last);
        Batch rows = Pile.concat(types, batches);
        out.writeBatch(rows.slice(nextRow, rows.size()));
        List<Lost> all = losses.values().stream().flatMap(List::stream).toList();
        Row.write(out, keyTypes, all.stream().map(Lost::key).toList());
        for (Lost lost : all) {
            out.writeLong(lost.due);
            out.writeString(lost.reason.name());
            out.writeLong(lost.span.start());
            out.writeLong(lost.span.end());
            out.writeBoolean(lost.timed);
        }
    }

    @Override
    public void restore(StateReader in) {
        first = in.readLong();
        last = in.readLong();
        add(in.readBatch());
        for (Row key : Row.read(in)) {
            add(new Lost(
                    in.readLong(),
                    Loss.Reason.valueOf(in.readString()),
                    new Span(in.readLong(), in.readLong()),
                    in.readBoolean(),
                    key));
        }
    }

    @Override
    public long footprint() {
        return 12 * heldRows * (types.size() + 1) + 200 * heldLosses;
    }
}
