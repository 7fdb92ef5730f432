package weir.engine.run;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.engine.Query;
import weir.api.io.Format;
import weir.api.operator.Losses;
import weir.api.operator.Output;
import weir.api.plugin.Options;
import weir.api.problem.RunException;
import weir.engine.io.DeclaredEndpoint;
import weir.engine.io.SinkDefinition;
import weir.engine.plan.PlannedQuery;
import weir.engine.plugins.Environment;
import weir.engine.plugins.ExtensionPoint;
import weir.engine.plugins.Settings;

/** A query's life and its outlets. Once it has started, its job's thread alone changes its state. */
final class RunningQuery implements Query {
    private final PlannedQuery planned;
    private final Runnable onStop;
    private final long maxState;
    private final List<Outlet> outlets = new CopyOnWriteArrayList<>();
    private volatile Status status = new Status(State.PLANNED, null);
    private volatile boolean stopAsked;

    @FunctionalInterface
    private interface Call {
        void on(Outlet outlet) throws IOException;
    }

    RunningQuery(PlannedQuery planned, Runnable onStop) {
        this.planned = planned;
        this.onStop = onStop;
        maxState = planned.environment().settings().size(Settings.MAX_STATE);
    }

    @Override
    public String name() {
        return planned.name();
    }

    @Override
    public Schema schema() {
        return planned.plan().schema();
    }

    @Override
    public Optional<String> sink() {
        return Optional.ofNullable(planned.sink()).map(SinkDefinition::name);
    }

    @Override
    public Status status() {
        return status;
    }

    @Override
    public void subscribe(Listener listener) {
        if (!attach(new Outlet.Listening(listener))) {
            listener.finished(status);
        }
    }

    @Override
    public void print(String format, Map<String, String> options, OutputStream out) {
        Environment environment = planned.environment();
        Format chosen = environment.plugins().required(ExtensionPoint.FORMAT, format);
        Options given = Options.of(options);
        given.check(chosen.describe().parameters());
        attach(new Outlet.Printing(
                chosen.encoder(new DeclaredEndpoint(environment, name(), given, Path.of("")), schema(), out)));
    }

    @Override
    public void stop() {
        stopAsked = true;
        if (leave(State.PLANNED, new Status(State.STOPPED, null))) {
            closeOutlets();
        }
        onStop.run();
    }

    PlannedQuery planned() {
        return planned;
    }

    long maxState() {
        return maxState;
    }

    boolean isRunning() {
        return status.state() == State.RUNNING;
    }

    /** Whether anybody still wants its rows. */
    boolean isWanted() {
        return !stopAsked && (isRunning() || status.state() == State.PLANNED);
    }

    /** False if it was stopped before it could start. */
    boolean begin() {
        return leave(State.PLANNED, new Status(State.RUNNING, null));
    }

    void open() {
        SinkDefinition sink = planned.sink();
        if (sink != null && isRunning()) {
            outlets.add(0, new Outlet.Sinking(sink.name(), sink.create(planned.environment(), schema())));
        }
        onEach(Outlet::open);
    }

    /** Takes the rows of the plan's last step. */
    Output input() {
        return new Output() {
            @Override
            public void emit(Batch rows) {
                if (!stopAsked) {
                    onEach(outlet -> outlet.write(rows));
                }
            }

            @Override
            public void lose(Losses losses) {}
        };
    }

    void idle(boolean lasting) {
        onEach(outlet -> outlet.idle(lasting));
    }

    /** Ends it if it has given all its rows, or was asked to stop. */
    void settle(boolean exhausted) {
        if (isRunning() && (stopAsked || exhausted)) {
            // The interrupt that woke the job must not break the last writes.
            boolean interrupted = Thread.interrupted();
            onEach(Outlet::finish);
            if (leave(State.RUNNING, new Status(stopAsked ? State.STOPPED : State.ENDED, null))) {
                closeOutlets();
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** What breaks because a query is being stopped is no failure. */
    void fail(RunException failure) {
        if (stopAsked && failure.getCause() instanceof CancellationException) {
            settle(false);
        } else if (leave(
                State.RUNNING, stopAsked ? new Status(State.STOPPED, null) : new Status(State.FAILED, failure))) {
            closeOutlets();
        }
    }

    private synchronized boolean attach(Outlet outlet) {
        return (isRunning() || status.state() == State.PLANNED) && outlets.add(outlet);
    }

    private synchronized boolean leave(State expected, Status next) {
        boolean asExpected = status.state() == expected;
        status = asExpected ? next : status;
        return asExpected;
    }

    private void onEach(Call call) {
        for (Outlet outlet : outlets) {
            try {
                if (isRunning()) {
                    call.on(outlet);
                }
            } catch (IOException | RuntimeException | LinkageError | AssertionError failure) {
                fail(Failures.explain(failure, outlet.title()));
            }
        }
    }

    private void closeOutlets() {
        for (Outlet outlet : outlets) {
            try {
                outlet.close(status);
            } catch (IOException | RuntimeException failure) {
                if (status.state() != State.FAILED) {
                    planned.environment()
                            .warnings()
                            .warn(
                                    "outlets that could not be closed",
                                    String.valueOf(Failures.explain(failure, outlet.title())
                                            .getMessage()));
                }
            }
        }
        outlets.clear();
    }
}
