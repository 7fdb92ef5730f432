package weir.engine.runtime.live;

import org.jspecify.annotations.Nullable;
import weir.api.state.StateReader;
import weir.engine.runtime.log.LogPosition;
import weir.engine.runtime.store.ChecksummedSections;

/**
 * The position of a receiver's source.
 *
 * @param entry how many entries of its journal have been read
 * @param rows how many the journal counts in those, or {@link #UNCOUNTED}
 */
record ReceiverOffset(long entry, byte @Nullable [] bookmark, long rows) {
    /** Format 1 has no count, so there each entry counts as one row. */
    static final long UNCOUNTED = -1;

    static final ReceiverOffset START = new ReceiverOffset(0, null, 0);

    static ReceiverOffset of(byte @Nullable [] position) {
        if (position == null) {
            return START;
        }
        StateReader in = ChecksummedSections.reader(position);
        return new ReceiverOffset(
                in.readLong(), ChecksummedSections.readOptional(in), in.isAtEnd() ? UNCOUNTED : in.readLong());
    }

    static ReceiverOffset of(LogPosition inJournal) {
        return new ReceiverOffset(inJournal.entry(), null, inJournal.rows());
    }

    LogPosition inJournal() {
        return new LogPosition(entry, rows == UNCOUNTED ? entry : rows, 0);
    }

    byte[] toBytes() {
        return ChecksummedSections.bytesOf(out -> {
            out.writeLong(entry);
            ChecksummedSections.writeOptional(out, bookmark);
            out.writeLong(rows);
        });
    }
}
