package weir.engine.runtime.intake;

import java.io.IOException;
import java.util.ArrayList;
import java.util.OptionalDouble;
import weir.api.algebra.Scan;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.reader.SourceReader;
import weir.engine.runtime.intake.table.LastTableRows;

/** Reads a finite table with a PRIMARY KEY to its end, and gives the last row of each key. */
final class KeyedTableIntake implements SourceIntake {
    private final Scan scan;
    private final SourceIntake allVersions;
    private final RuntimeEnvironment environment;
    private boolean hasGivenRows;

    KeyedTableIntake(Scan scan, SourceIntake allVersions, RuntimeEnvironment environment) {
        this.scan = scan;
        this.allVersions = allVersions;
        this.environment = environment;
    }

    @Override
    public SourceReader reading() {
        return allVersions.reading();
    }

    @Override
    public IntakeBatch next() throws IOException {
        if (hasGivenRows) {
            return IntakeBatch.nothing(EventTime.END);
        }
        var rows = new LastTableRows(scan, environment);
        var losses = new ArrayList<IntakeBatch.PositionedLoss>();
        IntakeBatch read;
        do {
            read = allVersions.next();
            rows.add(read.rows());
            read.losses().forEach(placed -> losses.add(new IntakeBatch.PositionedLoss(0, placed.loss())));
        } while (read.watermark() != EventTime.END);
        hasGivenRows = true;
        IntakeBatch standing = IntakeBatch.of(rows.standing(), EventTime.BEGINNING);
        return new IntakeBatch(standing.rows(), standing.marks(), losses, standing.watermark());
    }

    @Override
    public Runnable save(StateWriter out) throws IOException {
        out.writeBoolean(hasGivenRows);
        return allVersions.save(out);
    }

    @Override
    public void restore(StateReader in) {
        hasGivenRows = in.readBoolean();
        allVersions.restore(in);
    }

    @Override
    public OptionalDouble progress() {
        return allVersions.progress();
    }

    @Override
    public long footprint() {
        return 0;
    }

    @Override
    public void close() throws IOException {
        allVersions.close();
    }
}
