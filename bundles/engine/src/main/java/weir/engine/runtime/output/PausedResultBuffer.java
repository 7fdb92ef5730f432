package weir.engine.runtime.output;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.log.Log;
import weir.engine.runtime.log.LogCodec;
import weir.engine.runtime.log.LogCursor;
import weir.engine.runtime.log.LogPosition;
import weir.engine.runtime.log.LostLogEntriesException;

/** The results that wait while their query is paused, as a log with one reader. Its owner guards it, but any thread may ask for its bytes. */
public final class PausedResultBuffer {
    public static final LogCodec<Batch> CODEC = new LogCodec<>() {
        @Override
        public long footprint(Batch rows) {
            return IntakeBatch.footprintOf(rows);
        }

        @Override
        public long rows(Batch rows) {
            return rows.size();
        }

        @Override
        public void write(StateWriter out, Batch rows) {
            out.writeBatch(rows);
        }

        @Override
        public Batch read(StateReader in) {
            return in.readBatch();
        }
    };

    private final Log<Batch> log;
    private final ObjLongConsumer<String> onLost;
    private volatile LogCursor<Batch> cursor;

    /** @param onLost is told why some cannot be read back, and of how many rows. The rest are still given */
    public PausedResultBuffer(Log<Batch> log, ObjLongConsumer<String> onLost) {
        this.log = log;
        this.onLost = onLost;
        cursor = log.readFrom(log.end());
    }

    /** The heap that all of them would take. */
    long bytes() {
        return cursor.unreadBytes();
    }

    boolean isFull(long mostBytes) {
        return bytes() > mostBytes || !log.hasRoomFor(bytes());
    }

    void add(Batch rows) {
        log.append(rows);
    }

    /** Null if there are none. */
    @Nullable
    Batch poll() {
        while (true) {
            try {
                return cursor.next();
            } catch (LostLogEntriesException lost) {
                onLost.accept(requireNonNull(lost.getMessage()), lost.rows());
            }
        }
    }

    public void clear() {
        cursor.skipTo(log.end());
    }

    /** Gives the attachments that it has named. */
    public List<String> save(StateWriter out) {
        cursor.position().write(out);
        return log.save(out, List.of(cursor));
    }

    void restore(StateReader in) {
        LogPosition position = LogPosition.read(in);
        cursor.close();
        log.restore(in);
        cursor = log.readFrom(position);
    }
}
