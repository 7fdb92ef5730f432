package weir.engine.runtime.output;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.engine.Query;
import weir.api.problem.RunException;
import weir.api.problem.Warnings;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.context.FailureMessages;
import weir.engine.runtime.context.RuntimeEnvironment;

/** The outputs of one query, and the rows that wait for them while it is paused. */
public final class QueryOutputs {
    private final List<QueryOutput> each = new CopyOnWriteArrayList<>();
    private final PausedResultBuffer held;
    private final Consumer<RunException> fail;
    private final AtomicLong given = new AtomicLong();

    @FunctionalInterface
    public interface OutputCall {
        void on(QueryOutput queryOutput) throws IOException;
    }

    /**
     * @param fail is told of an output that throws, and closes them all
     * @param onLost is told why held rows cannot be read back, and of how many
     */
    public QueryOutputs(RuntimeEnvironment environment, Consumer<RunException> fail, ObjLongConsumer<String> onLost) {
        held = new PausedResultBuffer(environment.newLog(PausedResultBuffer.CODEC), onLost);
        this.fail = fail;
    }

    public void add(QueryOutput queryOutput) {
        each.add(queryOutput instanceof SinkOutput ? 0 : each.size(), queryOutput);
    }

    public void remove(QueryOutput queryOutput) {
        each.remove(queryOutput);
    }

    public long given() {
        return given.get();
    }

    public long heldBytes() {
        return held.bytes();
    }

    public boolean isFull(long mostBytes) {
        return held.isFull(mostBytes);
    }

    public synchronized void hold(Batch rows) {
        held.add(rows);
    }

    /** Writes what was held. */
    public void release() {
        while (held.bytes() > 0) {
            Optional.ofNullable(takeHeld()).ifPresent(this::write);
        }
    }

    /** Gives what was held to one taker instead. */
    public synchronized void drainTo(Consumer<Batch> taker) {
        for (Batch rows = held.poll(); rows != null; rows = held.poll()) {
            taker.accept(rows);
        }
    }

    /** Gives the attachments that it has named. */
    public synchronized List<String> save(StateWriter out) {
        out.writeLong(given.get());
        return held.save(out);
    }

    public synchronized void restore(StateReader in) {
        given.set(in.readLong());
        held.restore(in);
    }

    private synchronized @Nullable Batch takeHeld() {
        return held.poll();
    }

    public void write(Batch rows) {
        given.addAndGet(rows.size());
        onEach(queryOutput -> queryOutput.write(rows));
    }

    public void onEach(OutputCall call) {
        for (QueryOutput queryOutput : each) {
            try {
                if (!each.isEmpty()) {
                    call.on(queryOutput);
                }
            } catch (IOException | RuntimeException | Error failure) {
                fail.accept(FailureMessages.explain(failure, queryOutput.title()));
            }
        }
    }

    public void close(Query.Status status, Warnings warnings) {
        List<QueryOutput> closing = List.copyOf(each);
        each.clear();
        synchronized (this) {
            held.clear();
        }
        for (QueryOutput queryOutput : closing) {
            try {
                queryOutput.close(status);
            } catch (IOException | RuntimeException | LinkageError failure) {
                if (status.state() != Query.State.FAILED) {
                    warnings.warn(
                            "outputs that could not be closed",
                            String.valueOf(FailureMessages.explain(failure, queryOutput.title())
                                    .getMessage()));
                }
            }
        }
    }
}
