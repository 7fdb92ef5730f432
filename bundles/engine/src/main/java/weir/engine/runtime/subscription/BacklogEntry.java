package weir.engine.runtime.subscription;

import java.util.concurrent.TimeUnit;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.intake.batch.InputBatch;
import weir.engine.runtime.intake.batch.InputBatchCodec;
import weir.engine.runtime.store.SpillingQueue;

/**
 * A delivery in a backlog.
 *
 * @param number rises from one to the next
 * @param firstRow how many rows the stream had before it
 * @param arrival when it entered the process, by {@link System#nanoTime}
 */
record BacklogEntry(EntryKind kind, InputBatch inputBatch, long number, long firstRow, long arrival) {
    static final SpillingQueue.ElementCodec<BacklogEntry> CODEC = new SpillingQueue.ElementCodec<>() {
        @Override
        public long footprint(BacklogEntry entry) {
            return entry.kind == EntryKind.DATA ? entry.inputBatch.footprint() : 0;
        }

        @Override
        public long rows(BacklogEntry entry) {
            return entry.inputBatch.rows().size();
        }

        /** The arrival goes by the wall clock, since another process may read it. */
        @Override
        public void write(StateWriter out, BacklogEntry entry) {
            out.writeString(entry.kind.name());
            InputBatchCodec.write(out, entry.inputBatch);
            out.writeLong(entry.number);
            out.writeLong(entry.firstRow);
            out.writeLong(
                    System.currentTimeMillis() - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - entry.arrival));
        }

        @Override
        public BacklogEntry read(StateReader in) {
            return new BacklogEntry(
                    EntryKind.valueOf(in.readString()),
                    InputBatchCodec.read(in),
                    in.readLong(),
                    in.readLong(),
                    System.nanoTime()
                            - TimeUnit.MILLISECONDS.toNanos(Math.max(0, System.currentTimeMillis() - in.readLong())));
        }
    };

    /** Those that are not data are merged with a later entry of their kind. */
    enum EntryKind {
        DATA,
        CLOCK,
        OVERFLOW
    }

    BacklogEntry asData() {
        return new BacklogEntry(EntryKind.DATA, inputBatch, number, firstRow, arrival);
    }
}
