package weir.engine.query;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import weir.api.data.Batch;
import weir.api.engine.Query;
import weir.api.problem.RunException;
import weir.api.problem.Warnings;
import weir.engine.intake.Delivery;
import weir.engine.plugins.Failures;

/** The outlets of one query, and the rows that wait for them while it is paused. */
final class Outlets {
    private final List<Outlet> each = new CopyOnWriteArrayList<>();
    private final Deque<Batch> held = new ArrayDeque<>();
    private final Consumer<RunException> fail;
    private final AtomicLong given = new AtomicLong();
    private final AtomicLong heldBytes = new AtomicLong();

    @FunctionalInterface
    interface Call {
        void on(Outlet outlet) throws IOException;
    }

    /** @param fail is told of an outlet that throws, and closes them all */
    Outlets(Consumer<RunException> fail) {
        this.fail = fail;
    }

    void add(Outlet outlet) {
        each.add(outlet instanceof Sinking ? 0 : each.size(), outlet);
    }

    void remove(Outlet outlet) {
        each.remove(outlet);
    }

    long given() {
        return given.get();
    }

    long heldBytes() {
        return heldBytes.get();
    }

    void hold(Batch rows) {
        held.add(rows);
        heldBytes.addAndGet(Delivery.footprintOf(rows));
    }

    /** Writes what was held. */
    void release() {
        while (!held.isEmpty()) {
            heldBytes.addAndGet(-Delivery.footprintOf(held.element()));
            write(held.remove());
        }
    }

    void write(Batch rows) {
        given.addAndGet(rows.size());
        onEach(outlet -> outlet.write(rows));
    }

    void onEach(Call call) {
        for (Outlet outlet : each) {
            try {
                if (!each.isEmpty()) {
                    call.on(outlet);
                }
            } catch (IOException | RuntimeException | Error failure) {
                fail.accept(Failures.explain(failure, outlet.title()));
            }
        }
    }

    void close(Query.Status status, Warnings warnings) {
        List<Outlet> closing = List.copyOf(each);
        each.clear();
        held.clear();
        heldBytes.set(0);
        for (Outlet outlet : closing) {
            try {
                outlet.close(status);
            } catch (IOException | RuntimeException | LinkageError failure) {
                if (status.state() != Query.State.FAILED) {
                    warnings.warn(
                            "outlets that could not be closed",
                            String.valueOf(
                                    Failures.explain(failure, outlet.title()).getMessage()));
                }
            }
        }
    }
}
