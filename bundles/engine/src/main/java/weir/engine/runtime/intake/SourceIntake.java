package weir.engine.runtime.intake;

import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import weir.api.algebra.Scan;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.Span;
import weir.engine.planner.expression.TimeZoneOverride;
import weir.engine.planner.history.HistoryScan;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.batch.UndeliveredInputRows;
import weir.engine.runtime.intake.reader.SourceReader;
import weir.engine.runtime.intake.table.LiveTables;
import weir.engine.runtime.intake.watermark.DuplicateKeyFilter;

/** The rows and losses of one stream or table, in the order in which the graph takes them. One thread at a time reads it. */
public interface SourceIntake extends Closeable {
    /** One with a source of its own. It reads the stream as that was declared, whichever view of it is given. */
    static SourceIntake of(Scan view, RuntimeEnvironment readers) {
        Scan scan = view.asDeclared();
        RuntimeEnvironment environment = readers.over(TimeZoneOverride.of(scan, readers));
        if (scan.isLiveTable()) {
            return new LiveTableIntake(new LiveTables().use(scan, readers));
        }
        var reader = new SourceReader(scan, environment);
        Span kept = HistoryScan.timesOf(scan).orElse(null);
        if (kept != null) {
            return new HistoryIntake(scan, kept, reader, environment);
        }
        if (scan.table() && !scan.key().isEmpty()) {
            return new KeyedTableIntake(scan, new ArrivalOrderSourceIntake(scan, reader, environment), environment);
        }
        boolean sorted = scan.timeColumn() != null && scan.slack() == null;
        return sorted
                ? new SortingSourceIntake(scan, reader, environment)
                : new ArrivalOrderSourceIntake(scan, reader, environment);
    }

    SourceReader reading();

    /** @param wake is run, on any thread, when there may be more */
    default void open(Runnable wake) throws IOException {
        reading().openSource().open(wake);
    }

    /** The next batch, which may be empty. The last has the watermark {@link weir.api.time.EventTime#END}. */
    IntakeBatch next() throws IOException;

    /** Whether a live source had nothing at hand for the last batch. The clock may still have moved its watermark. */
    default boolean isDry() {
        return false;
    }

    /** Whether, beyond that, nothing is on its way through a shared intake. */
    default boolean isCaughtUp() {
        return isDry();
    }

    /** Changes over to the plug-ins that are now on offer. */
    default void swapPlugins() throws IOException {
        reading().openSource().swapPlugins();
    }

    /** Writes all that another needs to go on in its place. It gives what is to be run once that is durable. */
    Runnable save(StateWriter out) throws IOException;

    /** Has a live stream go on from an earlier connection's watermark. It is called before it is opened. */
    default void startAt(long watermark) {}

    /** What remembers the keys of {@code unique}, which a live stream's next connection goes on with. */
    default Optional<DuplicateKeyFilter> repeatFilter() {
        return Optional.empty();
    }

    /** Says which columns its readers use. Kept rows that lack one of those are void. It is called before it is opened. */
    default void readOnly(Set<String> columns) {}

    /** It is called before it is opened. */
    void restore(StateReader in);

    /** Writes what format 1 lacks. Its owner puts that at the end of its own state. */
    default void saveAppendix(StateWriter out) {}

    default void restoreAppendix(StateReader in) {}

    /** The rows that it has read and not yet delivered. */
    default UndeliveredInputRows undelivered() {
        return UndeliveredInputRows.NONE;
    }

    /** The share of its work that is done. Any thread may ask. */
    OptionalDouble progress();

    /** An estimate of the heap that grows with its keys, in bytes. */
    long footprint();
}
