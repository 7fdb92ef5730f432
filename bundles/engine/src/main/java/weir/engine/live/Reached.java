package weir.engine.live;

import org.jspecify.annotations.Nullable;
import weir.api.state.StateReader;
import weir.engine.store.Sections;

/**
 * The position of a receiver's source.
 *
 * @param entry the last of its journal that has been read, or 0
 */
record Reached(long entry, byte @Nullable [] bookmark) {
    static final Reached START = new Reached(0, null);

    static Reached of(byte @Nullable [] position) {
        if (position == null) {
            return START;
        }
        StateReader in = Sections.reader(position);
        return new Reached(in.readLong(), Sections.readOptional(in));
    }

    byte[] toBytes() {
        return Sections.bytesOf(out -> {
            out.writeLong(entry);
            Sections.writeOptional(out, bookmark);
        });
    }
}
