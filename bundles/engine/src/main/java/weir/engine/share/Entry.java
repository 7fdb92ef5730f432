package weir.engine.share;

import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.intake.Delivery;
import weir.engine.intake.DeliveryBytes;
import weir.engine.store.Backlog;

/**
 * A delivery in a backlog.
 *
 * @param number rises from one to the next
 */
record Entry(Kind kind, Delivery delivery, long number) {
    static final Backlog.Codec<Entry> CODEC = new Backlog.Codec<>() {
        @Override
        public long footprint(Entry entry) {
            return entry.kind == Kind.DATA ? entry.delivery.footprint() : 0;
        }

        @Override
        public void write(StateWriter out, Entry entry) {
            out.writeString(entry.kind.name());
            DeliveryBytes.write(out, entry.delivery);
            out.writeLong(entry.number);
        }

        @Override
        public Entry read(StateReader in) {
            return new Entry(Kind.valueOf(in.readString()), DeliveryBytes.read(in), in.readLong());
        }
    };

    /** Those that are not data are merged with a later entry of their kind. */
    enum Kind {
        DATA,
        CLOCK,
        OVERFLOW
    }
}
