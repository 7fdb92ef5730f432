package weir.engine.runtime.intake.table;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.context.FailureMessages;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.intake.reader.SourceReader;
import weir.engine.runtime.store.CheckpointNotReadyException;

/**
 * A table that follows its source on a thread of its own, for all the queries that use it. It has no rows to give until it has read to
 * the source's present end. Any thread may call it.
 */
public final class LiveTable {
    private static final long LOOK_MILLIS = 20;
    private static final long RETRY_MILLIS = 5000;

    /** Each new version costs every query a pass over the table, so changes are gathered for longer in a large one. */
    private static final long LEAST_PAUSE_NANOS = 20_000_000;

    private static final long PAUSE_NANOS_PER_ROW = 10_000;

    private final Scan scan;
    private final RuntimeEnvironment environment;
    private final ReentrantLock reading = new ReentrantLock(true);
    private final Semaphore news = new Semaphore(0);
    private final CountDownLatch ready = new CountDownLatch(1);
    private final List<Consumer<Batch>> followers = new CopyOnWriteArrayList<>();
    private volatile LiveTableReader reader;
    private volatile LiveTableReader.@Nullable Version version;
    private volatile @Nullable RunException failure;
    private volatile boolean closed;
    private boolean started;

    LiveTable(Scan scan, RuntimeEnvironment environment) {
        this.scan = scan;
        this.environment = environment;
        reader = new LiveTableReader(scan, environment);
    }

    /** For its counts, its trouble and its plug-ins. */
    public SourceReader source() {
        return reader.source();
    }

    public synchronized void start() {
        if (!started) {
            started = true;
            var thread = new Thread(this::run, "weir-table-" + scan.name());
            thread.setDaemon(true);
            thread.start();
        }
    }

    /** Whether it has caught up with its source, or has failed to. */
    public boolean isReady() {
        return ready.getCount() == 0;
    }

    /**
     * Its rows, if it is ready within a moment.
     *
     * @throws RunException if its source cannot be read
     */
    public Optional<Batch> awaitRows() throws InterruptedException {
        if (!ready.await(LOOK_MILLIS, TimeUnit.MILLISECONDS)) {
            return Optional.empty();
        }
        RunException cause = failure;
        if (cause != null) {
            throw cause;
        }
        return Optional.ofNullable(version).map(LiveTableReader.Version::rows);
    }

    /** Has a follower told of its rows once it is ready, and then of each new version, until what it gives is run. */
    public synchronized Runnable follow(Consumer<Batch> follower) {
        followers.add(follower);
        LiveTableReader.Version known = version;
        if (isReady() && known != null) {
            follower.accept(known.rows());
        }
        start();
        return () -> followers.remove(follower);
    }

    public void swapPlugins() throws IOException {
        reading.lock();
        try {
            source().openSource().swapPlugins();
        } finally {
            reading.unlock();
        }
    }

    /** Writes its latest version, from which it can go on. */
    public void save(StateWriter out) {
        LiveTableReader.Version known = version;
        out.writeBoolean(known != null);
        if (known != null) {
            known.write(out);
        }
    }

    /** Each query has saved a version. Of those that come before its start, it takes the latest. */
    public synchronized void restore(StateReader in) {
        if (in.readBoolean()) {
            LiveTableReader.Version saved = LiveTableReader.Version.read(in);
            LiveTableReader.Version known = version;
            if (!started && (known == null || known.taken() < saved.taken())) {
                version = saved;
            }
        }
    }

    void close() {
        closed = true;
        news.release();
        disconnect();
    }

    private void run() {
        try {
            while (!closed) {
                try {
                    followSource();
                } catch (IOException | RuntimeException | Error thrown) {
                    noteFailure(FailureMessages.explain(thrown, "reading " + scan.name()));
                    disconnect();
                    news.drainPermits();
                    var unused = closed || news.tryAcquire(RETRY_MILLIS, TimeUnit.MILLISECONDS);
                    reader = new LiveTableReader(scan, environment);
                }
            }
        } catch (InterruptedException stopped) {
            disconnect();
        }
    }

    private void followSource() throws IOException, InterruptedException {
        LiveTableReader current = reader;
        long published = -1;
        long nextVersion = System.nanoTime();
        for (boolean isOpen = false; ; isOpen = true) {
            boolean hadRecords;
            LiveTableReader.Version next = null;
            reading.lock();
            try {
                if (closed) {
                    return;
                }
                if (!isOpen) {
                    current.open(version, this::wake);
                }
                hadRecords = current.read();
                if (current.hasCaughtUp() && current.count() != published && System.nanoTime() - nextVersion >= 0) {
                    next = current.version(environment.clock().millis());
                    published = current.count();
                }
            } catch (CheckpointNotReadyException betweenPositions) {
                continue;
            } finally {
                reading.unlock();
            }
            if (next != null) {
                publish(next);
                nextVersion = System.nanoTime()
                        + Math.max(
                                LEAST_PAUSE_NANOS,
                                PAUSE_NANOS_PER_ROW * next.rows().size());
            }
            if (!hadRecords) {
                var unused = news.tryAcquire(LOOK_MILLIS, TimeUnit.MILLISECONDS);
            }
        }
    }

    private void wake() {
        if (news.availablePermits() == 0) {
            news.release();
        }
    }

    /** The followers have the first rows before it is ready, so that no stream's row overtakes them. */
    private synchronized void publish(LiveTableReader.Version next) {
        version = next;
        failure = null;
        followers.forEach(follower -> follower.accept(next.rows()));
        ready.countDown();
    }

    private void noteFailure(RunException cause) {
        if (version != null && !closed) {
            environment
                    .warnings()
                    .warn(
                            "failures of " + scan.name(),
                            scan.name() + " keeps its old rows, and is tried again: " + cause.getMessage());
        }
        failure = cause;
        ready.countDown();
    }

    private void disconnect() {
        reading.lock();
        try {
            reader.close();
        } catch (IOException | RuntimeException unclosed) {
            FailureMessages.warnOfUnclosed(scan.name(), unclosed, environment.warnings());
        } finally {
            reading.unlock();
        }
    }
}
