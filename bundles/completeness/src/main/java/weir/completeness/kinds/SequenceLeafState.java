package weir.completeness.kinds;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.completeness.time.IntervalSet;
import weir.completeness.time.SortedTimeEntries;
import weir.completeness.time.SpilledLeafRows;
import weir.support.rows.CompositeState;

/** What a {@link SequenceEvidenceCollector} keeps of one leaf. */
final class SequenceLeafState implements Stateful {
    /** Where the pairing of its rows stands. */
    static final class SequencePosition {
        long lastTime = EventTime.BEGINNING;
        long lastNumber;
        /** The start of the stretch that the next row extends, unless it skips. */
        long unbrokenSince;

        SequencePosition copy() {
            var copy = new SequencePosition();
            copy.lastTime = lastTime;
            copy.lastNumber = lastNumber;
            copy.unbrokenSince = unbrokenSince;
            return copy;
        }

        void save(StateWriter out) {
            out.writeLongs(new long[] {lastTime, lastNumber, unbrokenSince});
        }

        static SequencePosition read(StateReader in) {
            long[] saved = in.readLongs();
            var position = new SequencePosition();
            position.lastTime = saved[0];
            position.lastNumber = saved[1];
            position.unbrokenSince = saved[2];
            return position;
        }
    }

    SequencePosition position = new SequencePosition();
    final IntervalSet vouched = new IntervalSet();
    /** How many numbers were skipped, at the time of each row that showed it. */
    final SortedTimeEntries skips = new SortedTimeEntries();

    final SortedTimeEntries unpaired = new SortedTimeEntries();

    /** How many of the unpaired rows are paired for the time being, where that has led, and what they prove. None of it is saved. */
    int tentativeRows;

    SequencePosition tentativePosition = position;
    final IntervalSet tentativelyVouched = new IntervalSet();

    /** Where the pairing stood before its spilled rows from {@link #spilledFrom} on. It is null if no straggler can come among any. */
    @Nullable
    SequencePosition beforeSpilled;

    long spilledFrom;

    /** Once its spilled rows are back among the unpaired ones, the others. */
    @Nullable
    SortedTimeEntries unspilled;

    long latestTime() {
        return unpaired.size() == 0 ? position.lastTime : unpaired.time(unpaired.size() - 1);
    }

    /** Undoes the pairing of its spilled rows, which the reader adds to a list. */
    void readBack(Consumer<SortedTimeEntries> reader) {
        var others = new SortedTimeEntries();
        addAll(unpaired, others);
        unpaired.keepLast(0);
        reader.accept(unpaired);
        addAll(others, unpaired);
        unspilled = others;
        position = requireNonNull(beforeSpilled);
        beforeSpilled = null;
        vouched.remove(position.lastTime, EventTime.END);
        skips.forgetFrom(spilledFrom);
        tentativeRows = 0;
    }

    private static void addAll(SortedTimeEntries rows, SortedTimeEntries to) {
        for (int row = 0; row < rows.size(); row++) {
            to.add(rows.time(row), rows.number(row));
        }
    }

    @Override
    public void save(StateWriter out) {
        position.save(out);
        CompositeState.of(List.of(vouched, skips, unpaired)).save(out);
        out.writeBoolean(beforeSpilled != null);
        if (beforeSpilled != null) {
            beforeSpilled.save(out);
            out.writeLong(spilledFrom);
        }
        out.writeBoolean(unspilled != null);
        if (unspilled != null) {
            unspilled.save(out);
        }
    }

    @Override
    public void restore(StateReader in) {
        position = SequencePosition.read(in);
        CompositeState.of(List.of(vouched, skips, unpaired)).restore(in);
        if (in.version() < SpilledLeafRows.STATE_VERSION) {
            return;
        }
        if (in.readBoolean()) {
            beforeSpilled = SequencePosition.read(in);
            spilledFrom = in.readLong();
        }
        if (in.readBoolean()) {
            unspilled = new SortedTimeEntries();
            unspilled.restore(in);
        }
    }

    @Override
    public long footprint() {
        return 160
                + vouched.footprint()
                + tentativelyVouched.footprint()
                + skips.footprint()
                + unpaired.footprint()
                + (unspilled == null ? 0 : unspilled.footprint());
    }
}
