package weir.engine.runtime.subscription;

import java.util.concurrent.TimeUnit;
import weir.api.operator.Loss;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.batch.IntakeBatchCodec;
import weir.engine.runtime.log.LogCodec;

/**
 * A batch that waits for a reader of a live stream.
 *
 * @param watermarkBefore the stream's, when the batch came. The clock may have moved it since the batch before
 * @param firstRow how many rows the stream had before it
 * @param arrival when it entered the process, by {@link System#nanoTime}
 */
public record BacklogEntry(IntakeBatch batch, long watermarkBefore, long firstRow, long arrival) {
    public static final LogCodec<BacklogEntry> CODEC = new LogCodec<>() {
        @Override
        public long footprint(BacklogEntry entry) {
            return entry.batch.footprint();
        }

        @Override
        public long rows(BacklogEntry entry) {
            return entry.batch.rows().size();
        }

        /** The arrival goes by the wall clock, since another process may read it. */
        @Override
        public void write(StateWriter out, BacklogEntry entry) {
            IntakeBatchCodec.write(out, entry.batch);
            out.writeLong(entry.watermarkBefore);
            out.writeLong(entry.firstRow);
            out.writeLong(
                    System.currentTimeMillis() - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - entry.arrival));
        }

        @Override
        public BacklogEntry read(StateReader in) {
            return new BacklogEntry(IntakeBatchCodec.read(in), in.readLong(), in.readLong(), arrivalAt(in.readLong()));
        }
    };

    /** One that no move of the watermark goes before, and that arrives now. */
    public static BacklogEntry of(IntakeBatch batch, long firstRow) {
        return new BacklogEntry(batch, EventTime.BEGINNING, firstRow, System.nanoTime());
    }

    /** A time of the wall clock, as an arrival. */
    public static long arrivalAt(long epochMillis) {
        return System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(Math.max(0, System.currentTimeMillis() - epochMillis));
    }

    /** The same, with a watermark that goes before it. */
    BacklogEntry after(long watermark) {
        return new BacklogEntry(batch, watermark, firstRow, arrival);
    }

    /** Tells a reader that it has missed the rows of some times, and then moves its watermark. */
    static BacklogEntry missing(Span span, long watermark, String why, long firstRow) {
        return of(IntakeBatch.nothing(watermark).with(IntakeBatch.lossOf(Loss.Reason.MISSED, span, why)), firstRow);
    }
}
