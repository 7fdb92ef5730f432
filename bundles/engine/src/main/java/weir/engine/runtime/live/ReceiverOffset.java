package weir.engine.runtime.live;

import org.jspecify.annotations.Nullable;
import weir.api.state.StateReader;
import weir.engine.runtime.store.ChecksummedSections;
import weir.engine.runtime.store.Journal;

/**
 * The position of a receiver's source.
 *
 * @param entry the last of its journal that has been read, or 0
 * @param rows how many the journal has had up to that entry, or {@link #UNCOUNTED}
 */
record ReceiverOffset(long entry, byte @Nullable [] bookmark, long rows) {
    /** Format 1 has no count. */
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

    static ReceiverOffset of(Journal.JournalEnd extent) {
        return new ReceiverOffset(extent.entry(), null, extent.rows());
    }

    Journal.JournalEnd extent() {
        return new Journal.JournalEnd(entry, Math.max(0, rows));
    }

    byte[] toBytes() {
        return ChecksummedSections.bytesOf(out -> {
            out.writeLong(entry);
            ChecksummedSections.writeOptional(out, bookmark);
            out.writeLong(rows);
        });
    }
}
