package weir.engine.live;

import org.jspecify.annotations.Nullable;
import weir.api.state.StateReader;
import weir.engine.store.Journal;
import weir.engine.store.Sections;

/**
 * The position of a receiver's source.
 *
 * @param entry the last of its journal that has been read, or 0
 * @param rows how many the journal has had up to that entry, or {@link #UNCOUNTED}
 */
record Reached(long entry, byte @Nullable [] bookmark, long rows) {
    /** Format 1 has no count. */
    static final long UNCOUNTED = -1;

    static final Reached START = new Reached(0, null, 0);

    static Reached of(byte @Nullable [] position) {
        if (position == null) {
            return START;
        }
        StateReader in = Sections.reader(position);
        return new Reached(in.readLong(), Sections.readOptional(in), in.isAtEnd() ? UNCOUNTED : in.readLong());
    }

    static Reached of(Journal.Extent extent) {
        return new Reached(extent.entry(), null, extent.rows());
    }

    Journal.Extent extent() {
        return new Journal.Extent(entry, Math.max(0, rows));
    }

    byte[] toBytes() {
        return Sections.bytesOf(out -> {
            out.writeLong(entry);
            Sections.writeOptional(out, bookmark);
            out.writeLong(rows);
        });
    }
}
