package weir.completeness.ledger;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.operator.Loss;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.roster.RosterHierarchy;
import weir.support.rows.BoxedRow;

/**
 * The rows and losses that have come and not yet been read. A ledger reads them up to a cut: as far as the row that took
 * the watermark there. So what a label says does not depend on how far its batch happened to go.
 */
final class UnreadLedgerInput implements Stateful {
    /**
     * A loss, as far as a ledger cares.
     *
     * @param due the watermark when it was read
     * @param key its values of the roster's keys
     */
    record PendingLoss(long due, Loss.Reason reason, Span span, boolean timed, BoxedRow key) {}

    /** No row has this time. In the place of the first, it says that the state of the guesses comes before it. */
    private static final long GUESSES_FOLLOW = EventTime.BEGINNING + 1;

    private final List<String> keys;
    private final List<Type> keyTypes;
    private final UnreadLedgerRows pendingRows;
    private final GuessedTimeRowBuffer guesses;
    private final boolean keepsSpoiltRows;
    private final NavigableMap<Long, List<PendingLoss>> losses = new TreeMap<>();

    private long heldLosses;
    private long first = EventTime.END;
    private long last = EventTime.BEGINNING;

    UnreadLedgerInput(EvidenceLedgerInputs ledgerInputs) {
        RosterHierarchy hierarchy = ledgerInputs.hierarchy();
        pendingRows = UnreadLedgerRows.of(ledgerInputs);
        keys = hierarchy == null ? List.of() : hierarchy.keys();
        keyTypes = ledgerInputs.feed().schema().select(keys).types();
        guesses = new GuessedTimeRowBuffer(ledgerInputs.feed().schema(), keys);
        keepsSpoiltRows = ledgerInputs.stream().keepsSpoiltRows();
    }

    void add(Batch rows) {
        pendingRows.add(rows);
    }

    void withhold(Batch rows) {
        pendingRows.withhold(rows);
    }

    void release(int rows) {
        pendingRows.release(rows);
    }

    void add(Loss loss) {
        if (loss.reason() != Loss.Reason.DUPLICATE) {
            BoxedRow key =
                    BoxedRow.ofValues(keys.stream().map(loss.values()::get).toArray());
            if (loss.reason() == Loss.Reason.GUESSED) {
                guesses.doubt(key, loss.span().start());
            }
            // The void of a guess cannot be told from that of an unreadable cell, so where there may be one it stays.
            if (loss.reason() == Loss.Reason.RESOLVED
                    && (!guesses.resolve(key, loss.span().start()) || keepsSpoiltRows || key.hasNull())) {
                return;
            }
            add(new PendingLoss(loss.met(), loss.reason(), loss.span(), loss.timed(), key));
        }
    }

    void missAllSoFar() {
        long latest = Math.max(last, pendingRows.latestWaiting());
        if (latest != EventTime.BEGINNING) {
            var span = new Span(EventTime.BEGINNING, latest + 1);
            add(new PendingLoss(EventTime.BEGINNING, Loss.Reason.MISSED, span, false, BoxedRow.ofNulls(keys.size())));
        }
    }

    private void add(PendingLoss pendingLoss) {
        losses.computeIfAbsent(pendingLoss.due, unused -> new ArrayList<>()).add(pendingLoss);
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

    /** No row that is yet to be read is earlier; {@link EventTime#END} if none has come. */
    long mark() {
        return pendingRows.nextMark();
    }

    /** A cut must be after this to yield anything. */
    long nextDue() {
        return Math.min(mark(), losses.isEmpty() ? EventTime.END : losses.firstKey());
    }

    /** Some more of the rows before a cut, which must be after the {@link #mark}, less those whose times are in doubt. */
    UnreadLedgerRows.RowRange takeRows(long cut) {
        long mark = mark();
        UnreadLedgerRows.RowRange taken = pendingRows.take(cut);
        long[] times = taken.rows().times();
        long earliest = first;
        long latest = last;
        for (int row = taken.from(); row < taken.to(); row++) {
            earliest = Math.min(earliest, times[row]);
            latest = Math.max(latest, times[row]);
        }
        first = earliest;
        last = latest;
        return guesses.isEmpty() ? taken : UnreadLedgerRows.RowRange.of(guesses.sure(taken.copy(), mark));
    }

    GuessedTimeRowBuffer guesses() {
        return guesses;
    }

    boolean hasLossBefore(long cut) {
        return heldLosses > 0 && losses.firstKey() < cut;
    }

    void takeLosses(long cut, Consumer<PendingLoss> taker) {
        while (hasLossBefore(cut)) {
            List<PendingLoss> due = losses.pollFirstEntry().getValue();
            heldLosses -= due.size();
            due.forEach(taker);
        }
    }

    @Override
    public void save(StateWriter out) {
        if (!guesses.isEmpty()) {
            out.writeLong(GUESSES_FOLLOW);
            guesses.save(out);
        }
        out.writeLong(first);
        out.writeLong(last);
        pendingRows.save(out);
        List<PendingLoss> all = losses.values().stream().flatMap(List::stream).toList();
        BoxedRow.write(out, keyTypes, all.stream().map(PendingLoss::key).toList());
        for (PendingLoss pendingLoss : all) {
            out.writeLong(pendingLoss.due);
            out.writeString(pendingLoss.reason.name());
            out.writeLong(pendingLoss.span.start());
            out.writeLong(pendingLoss.span.end());
            out.writeBoolean(pendingLoss.timed);
        }
    }

    @Override
    public void restore(StateReader in) {
        first = in.readLong();
        if (first == GUESSES_FOLLOW) {
            guesses.restore(in);
            first = in.readLong();
        }
        last = in.readLong();
        pendingRows.restore(in);
        for (BoxedRow key : BoxedRow.read(in)) {
            add(new PendingLoss(
                    in.readLong(),
                    Loss.Reason.valueOf(in.readString()),
                    new Span(in.readLong(), in.readLong()),
                    in.readBoolean(),
                    key));
        }
    }

    @Override
    public long footprint() {
        return pendingRows.footprint() + guesses.footprint() + 200 * heldLosses;
    }
}
