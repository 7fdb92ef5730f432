package weir.engine.runtime.subscription;

import java.io.IOException;
import java.time.ZoneId;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.problem.RunException;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.planner.expression.TimeZoneOverride;
import weir.engine.planner.history.ColumnReadings;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.history.KeptHistories;
import weir.engine.runtime.history.RowLayout;
import weir.engine.runtime.history.StreamHistory;
import weir.engine.runtime.intake.SourceIntake;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.watermark.DuplicateKeyFilter;
import weir.engine.runtime.source.OpenedSourceConnection;
import weir.engine.runtime.store.ImmutableStateBytes;

/** One connection's hold on the history of its stream. Any thread may call it. */
final class StreamHistoryWriter {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private final KeptHistories histories;
    private final StreamHistory history;
    private final Scan scan;
    private final RowLayout layout;
    private final ColumnReadings readings;

    /** How many rows the history had before the connection's first. */
    private final long rowsBefore;

    private volatile boolean connected = true;

    /** @param rows how many the connection has had so far */
    private StreamHistoryWriter(
            KeptHistories histories, StreamHistory history, Scan scan, RowLayout layout, ZoneId zone, long rows) {
        this.histories = histories;
        this.history = history;
        this.scan = scan;
        this.layout = layout;
        readings = new ColumnReadings(scan, zone);
        rowsBefore = history.log().end().rows() - rows;
    }

    /** Null without a data folder, and while another connection has the history. */
    static @Nullable StreamHistoryWriter connect(
            Scan scan, RuntimeEnvironment environment, StreamLog.Progress progress) {
        KeptHistories histories = environment.resources().histories();
        if (histories == null) {
            return null;
        }
        ZoneId zone = TimeZoneOverride.of(scan, environment).zone();
        RowLayout layout = RowLayout.of(scan, zone);
        return histories
                .connect(scan, layout, progress.unseen(), environment.warnings())
                .map(history -> new StreamHistoryWriter(histories, history, scan, layout, zone, progress.rows()))
                .orElse(null);
    }

    StreamHistory history() {
        return history;
    }

    RowLayout layout() {
        return layout;
    }

    long rowInHistory(long rowOfConnection) {
        return rowsBefore + rowOfConnection;
    }

    boolean isConnected() {
        return connected;
    }

    /** Has a new connection go on where the last one has left the history. */
    void resume(SourceIntake intake) {
        StreamHistory.Resumption last = history.takeResumption();
        intake.startAt(history.watermark());
        if (!last.seenKeys().isEmpty() && last.key().equals(readings.ofUniqueKey())) {
            intake.repeatFilter()
                    .ifPresent(filter -> filter.restore(last.seenKeys().reader()));
        }
        if (!last.position().isEmpty() && last.source().equals(KeptHistories.sourceOf(scan))) {
            intake.reading().openSource().startAt(last.position().array());
        } else if (history.unseen() != EventTime.BEGINNING) {
            intake.reading().openSource().interrupt("its stream was connected anew");
        }
    }

    void append(IntakeBatch batch, long watermarkBefore, long unseen) {
        if (connected) {
            history.append(batch, watermarkBefore, unseen);
        }
    }

    /** Has a source take in no more, publishes all that it has taken in, and leaves the history to a later connection. */
    void drainAndDisconnect(SourceIntake intake, StreamLog log, boolean opened) throws IOException {
        if (!connected) {
            return;
        }
        OpenedSourceConnection source = intake.reading().openSource();
        try {
            // A source with a journal connects only once that has been read.
            long lastRow = System.nanoTime();
            while (opened
                    && source.hasJournal()
                    && !source.trouble().isEmpty()
                    && System.nanoTime() - lastRow < PATIENCE_NANOS) {
                if (publishMore(intake, log)) {
                    lastRow = System.nanoTime();
                } else {
                    LockSupport.parkNanos(LOOK_NANOS);
                }
            }
            source.stopReceiving();
            while (opened && publishMore(intake, log)) {
                // Each round publishes a batch.
            }
        } catch (RunException ofSource) {
            // It comes after all that the source had taken in.
        } finally {
            disconnect(
                    source.hasJournal() ? null : source.position(),
                    intake.repeatFilter().map(StreamHistoryWriter::keysOf).orElse(ImmutableStateBytes.NONE));
        }
    }

    /** False if the source had nothing at hand. */
    private static boolean publishMore(SourceIntake intake, StreamLog log) throws IOException {
        if (log.progress().watermark() == EventTime.END) {
            return false;
        }
        log.publish(intake.next(), intake.isDry(), intake.reading().openSource().lastArrival());
        return !intake.isDry();
    }

    private static ImmutableStateBytes keysOf(DuplicateKeyFilter filter) {
        var out = new StateWriter();
        filter.save(out);
        return new ImmutableStateBytes(out.toBytes());
    }

    private void disconnect(byte @Nullable [] position, ImmutableStateBytes seenKeys) {
        if (connected) {
            connected = false;
            history.disconnect(new StreamHistory.Resumption(
                    KeptHistories.sourceOf(scan),
                    position == null ? ImmutableStateBytes.NONE : new ImmutableStateBytes(position),
                    readings.ofUniqueKey(),
                    seenKeys));
        }
    }

    /** Adds no more, and deletes the history unless its stream says how long it is kept. */
    void abandon() {
        if (connected && history.isKeptByOption()) {
            disconnect(null, ImmutableStateBytes.NONE);
        } else if (connected) {
            connected = false;
            histories.drop(history);
        }
    }
}
