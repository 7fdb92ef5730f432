package weir.engine.share;

import java.util.concurrent.TimeUnit;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.intake.Delivery;
import weir.engine.intake.DeliveryBytes;
import weir.engine.store.Backlog;

/**
 * A delivery in a backlog.
 *
 * @param number rises from one to the next
 * @param firstRow how many rows the stream had before it
 * @param arrival when it entered the process, by {@link System#nanoTime}
 */
record Entry(Kind kind, Delivery delivery, long number, long firstRow, long arrival) {
    static final Backlog.Codec<Entry> CODEC = new Backlog.Codec<>() {
        @Override
        public long footprint(Entry entry) {
            return entry.kind == Kind.DATA ? entry.delivery.footprint() : 0;
        }

        @Override
        public long rows(Entry entry) {
            return entry.delivery.rows().size();
        }

        /** The arrival goes by the wall clock, since another process may read it. */
        @Override
        public void write(StateWriter out, Entry entry) {
            out.writeString(entry.kind.name());
            DeliveryBytes.write(out, entry.delivery);
            out.writeLong(entry.number);
            out.writeLong(entry.firstRow);
            out.writeLong(
                    System.currentTimeMillis() - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - entry.arrival));
        }

        @Override
        public Entry read(StateReader in) {
            return new Entry(
                    Kind.valueOf(in.readString()),
                    DeliveryBytes.read(in),
                    in.readLong(),
                    in.readLong(),
                    System.nanoTime()
                            - TimeUnit.MILLISECONDS.toNanos(Math.max(0, System.currentTimeMillis() - in.readLong())));
        }
    };

    /** Those that are not data are merged with a later entry of their kind. */
    enum Kind {
        DATA,
        CLOCK,
        OVERFLOW
    }

    Entry asData() {
        return new Entry(Kind.DATA, delivery, number, firstRow, arrival);
    }
}
