package weir.engine.runtime.intake;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalDouble;
import weir.api.algebra.Scan;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.reader.SourceReader;

/** Gives the batches that it is handed, and reads no source. It is saved only when it has given them all. */
public final class QueuedSourceIntake implements SourceIntake {
    private final SourceReader reader;
    private final Deque<IntakeBatch> waiting = new ArrayDeque<>();
    private boolean dry;

    public QueuedSourceIntake(Scan scan, RuntimeEnvironment environment) {
        reader = new SourceReader(scan, environment);
    }

    public void add(IntakeBatch batch) {
        waiting.add(batch);
    }

    @Override
    public IntakeBatch next() {
        dry = waiting.isEmpty();
        return dry ? IntakeBatch.nothing(EventTime.BEGINNING) : waiting.remove();
    }

    @Override
    public boolean isDry() {
        return dry;
    }

    @Override
    public SourceReader reading() {
        return reader;
    }

    @Override
    public void open(Runnable wake) {}

    @Override
    public void swapPlugins() {}

    @Override
    public Runnable save(StateWriter out) {
        return () -> {};
    }

    @Override
    public void restore(StateReader in) {}

    @Override
    public OptionalDouble progress() {
        return OptionalDouble.empty();
    }

    @Override
    public long footprint() {
        return 0;
    }

    @Override
    public void close() {}
}
