package weir.engine.runtime.intake;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.operator.Loss;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.planner.history.HistoryScan;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.history.CompressedLog;
import weir.engine.runtime.history.HistoryCursor;
import weir.engine.runtime.history.KeptHistories;
import weir.engine.runtime.history.RowLayout;
import weir.engine.runtime.history.StreamHistory;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.reader.SourceReader;
import weir.engine.runtime.store.ChecksummedSections;

/** Gives what was kept of a live stream when it was opened, and then ends. */
final class HistoryIntake implements SourceIntake {
    private final Scan scan;
    private final RuntimeEnvironment environment;
    private final SourceReader reader;
    private final Span times;
    private final RowLayout layout;
    private @Nullable HistoryCursor cursor;
    private long watermark = EventTime.BEGINNING;
    private long given;
    private volatile double progress;
    private Set<String> columnsRead;

    /** @param reader only counts */
    HistoryIntake(Scan scan, Span times, SourceReader reader, RuntimeEnvironment environment) {
        this.scan = scan;
        this.times = times;
        this.reader = reader;
        this.environment = environment;
        layout = RowLayout.of(scan, environment.zone());
        columnsRead = Set.copyOf(scan.schema().names());
    }

    @Override
    public SourceReader reading() {
        return reader;
    }

    @Override
    public void readOnly(Set<String> columns) {
        columnsRead = columns;
    }

    @Override
    public void open(Runnable wake) {
        if (cursor == null) {
            Optional<StreamHistory> history = history();
            watermark = history.map(StreamHistory::watermark).orElse(watermark);
            CompressedLog log = logOf(history);
            cursor = log.read(layout, times, log.end());
        }
        cursor.readFor(columnsRead, this::reportDamage);
    }

    private void reportDamage(String message) {
        environment.warnings().tell(message);
        if (environment.looksOn()) {
            requireNonNull(environment.resources().histories()).reportDamage(message);
        }
    }

    private Optional<StreamHistory> history() {
        KeptHistories histories = environment.resources().histories();
        if (histories == null) {
            throw new RunException(HistoryScan.noDataFolder("HISTORY(" + scan.name() + ")"));
        }
        return histories.find(scan.name()).filter(history -> history.hasTimeOf(layout));
    }

    private static CompressedLog logOf(Optional<StreamHistory> history) {
        return history.map(StreamHistory::log).orElseGet(() -> new CompressedLog(null));
    }

    /** Rows from the stream's watermark on may still come, so the end is an interruption. */
    @Override
    public IntakeBatch next() {
        HistoryCursor open = requireNonNull(cursor);
        IntakeBatch next = open.next();
        if (next == null) {
            progress = 1;
            return IntakeBatch.nothing(EventTime.END)
                    .with(IntakeBatch.lossOf(
                            watermark == EventTime.BEGINNING && given == 0
                                    ? Loss.Reason.MISSED
                                    : Loss.Reason.INTERRUPTED,
                            new Span(watermark, EventTime.END),
                            "the history ends here"));
        }
        given += next.rows().size();
        reader.recall(given);
        progress = (double) given / (double) Math.max(1, given + open.rowsLeft());
        return next;
    }

    @Override
    public void swapPlugins() {}

    @Override
    public Runnable save(StateWriter out) {
        out.writeLong(watermark);
        out.writeLong(given);
        ChecksummedSections.writeOptional(out, cursor == null ? null : ChecksummedSections.bytesOf(cursor::save));
        return () -> {};
    }

    @Override
    public void restore(StateReader in) {
        watermark = in.readLong();
        given = in.readLong();
        byte[] saved = ChecksummedSections.readOptional(in);
        if (saved != null) {
            cursor = HistoryCursor.restore(ChecksummedSections.reader(saved), logOf(history()), layout);
        }
    }

    @Override
    public OptionalDouble progress() {
        return OptionalDouble.of(progress);
    }

    @Override
    public long footprint() {
        return 0;
    }

    @Override
    public void close() {
        if (cursor != null) {
            cursor.close();
        }
    }
}
