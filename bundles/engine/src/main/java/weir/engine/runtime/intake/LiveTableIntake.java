package weir.engine.runtime.intake;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Optional;
import java.util.OptionalDouble;
import weir.api.data.Batch;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.reader.SourceReader;
import weir.engine.runtime.intake.table.LiveTable;
import weir.engine.runtime.intake.table.LiveTables;

/** Gives the rows that a live table has once it has caught up, and ends. Later changes reach a query as refreshes do. */
public final class LiveTableIntake implements SourceIntake {
    private final LiveTables.Use use;
    private final LiveTable table;
    private boolean hasGivenRows;

    public LiveTableIntake(LiveTables.Use use) {
        this.use = use;
        table = use.table();
    }

    @Override
    public SourceReader reading() {
        return table.source();
    }

    @Override
    public void open(Runnable wake) {
        table.start();
    }

    @Override
    public IntakeBatch next() throws IOException {
        if (hasGivenRows) {
            return IntakeBatch.nothing(EventTime.END);
        }
        try {
            Optional<Batch> rows = table.awaitRows();
            hasGivenRows = rows.isPresent();
            return IntakeBatch.of(rows.orElse(IntakeBatch.NO_ROWS), EventTime.BEGINNING);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("it was stopped before the table had been read");
        }
    }

    @Override
    public void swapPlugins() throws IOException {
        table.swapPlugins();
    }

    @Override
    public Runnable save(StateWriter out) {
        out.writeBoolean(hasGivenRows);
        table.save(out);
        return () -> {};
    }

    @Override
    public void restore(StateReader in) {
        hasGivenRows = in.readBoolean();
        table.restore(in);
    }

    @Override
    public OptionalDouble progress() {
        return OptionalDouble.empty();
    }

    @Override
    public long footprint() {
        return 0;
    }

    @Override
    public void close() {
        use.close();
    }
}
