package weir.engine.runtime.source;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.io.Inlet;
import weir.api.io.Records;
import weir.api.io.Source;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.planner.endpoint.SourceDefinition;
import weir.engine.runtime.context.PluginDependencyTracker;
import weir.engine.runtime.context.RequiredPlugins;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.live.BufferingSource;
import weir.engine.runtime.live.QueuedRecordsCodec;
import weir.engine.runtime.store.CheckpointNotReadyException;
import weir.engine.runtime.store.ChecksummedSections;
import weir.engine.runtime.store.SessionDataFolder;

/** A source's records with their computed columns. It outlasts the plug-ins behind them, and goes on where those left off. */
public final class OpenedSourceConnection implements Closeable {

    private final Scan scan;
    private final SourceDefinition definition;

    private final PluginDependencyTracker binding;
    private final ReadAheadBuffer readAhead = new ReadAheadBuffer();
    private final @Nullable SessionDataFolder dataFolder;
    private volatile @Nullable SourceParts parts;
    private byte @Nullable [] position;
    private @Nullable Runnable wake;
    private int partitions;
    private boolean closed;

    private final boolean durable;
    private final SourceRereader rereader = new SourceRereader();
    private final AtomicReference<byte @Nullable []> unacknowledged = new AtomicReference<>();
    private boolean restored;
    private boolean rereads;
    private volatile boolean journalled;

    private volatile String obstacle = "";

    /** Null while it takes in records. After that, whether its source still holds any. */
    private @Nullable Boolean holdsRest;

    private record SourceParts(Source source, ComputedColumnEvaluator computed, RowConditions conditions) {}

    public OpenedSourceConnection(Scan scan, RuntimeEnvironment environment) {
        this.scan = scan;
        durable = environment.isDurable();
        dataFolder = environment.dataFolder().orElse(null);

        definition = SourceDefinition.of(scan);
        binding = new PluginDependencyTracker(environment, RequiredPlugins.ofStep(scan.plan()));
    }

    public PluginDependencyTracker binding() {
        return binding;
    }

    public void open(Runnable onNews) throws IOException {
        wake = onNews;
        connect(onNews);
    }

    /** As {@link Source#read}. While a plug-in is missing, there are none. */
    public @Nullable Records read(int most) throws IOException {
        SourceParts made = parts;
        if (made == null || (Boolean.FALSE.equals(holdsRest) && readAhead.isEmpty())) {
            return Records.none();
        }
        byte[] safe = durable ? unacknowledged.getAndSet(null) : null;
        if (safe != null) {
            made.source.acknowledge(safe);
        }
        Records records = readAhead.read(made.source, most);
        if (records == null && holdsRest != null) {
            return Records.none();
        }
        if (records != null && records.watermark() == EventTime.END) {
            return null;
        }
        if (rereads && records != null) {
            rereader.note(records);
        }
        partitions = Math.max(partitions, made.source.partitions());
        if (records == null || records.size() == 0) {
            return records;
        }
        Records computed = made.computed.addTo(records);
        return made.conditions.flagFailing(computed).in(records.partition());
    }

    /** As {@link BufferingSource#lastReceived}. */
    public long lastReceived() {
        return readAhead.lastReceived();
    }

    /** Says why none of its readers can store its results, or with the empty text that one can. Any thread may call it. */
    public void setObstacle(String why) {
        obstacle = why;
    }

    private String refusal() {
        return dataFolder == null || dataFolder.trouble().isEmpty() ? obstacle : dataFolder.trouble();
    }

    /** The values that one of the records just read has if its guesses are taken the other way. */
    public List<@Nullable Object> otherReading(Records records, int row, List<Records.Guess> guesses) {
        return Objects.requireNonNull(parts).computed.otherReading(records, row, guesses);
    }

    /** As {@link BufferingSource#lastArrival}. Other records enter the process by being read. */
    public long lastArrival() {
        return readAhead.lastArrival();
    }

    /** The rows that only move the watermark, in order. */
    public int[] heartbeats(Batch rows) {
        SourceParts made = parts;
        return made == null ? new int[0] : made.conditions.heartbeatsIn(rows);
    }

    /** Whether its position is one in a journal, and so means nothing to another connection. */
    public boolean hasJournal() {
        return journalled;
    }

    public int partitions() {
        return partitions;
    }

    public boolean isCaughtUp(int partition) {
        SourceParts made = parts;
        return made != null && holdsRest == null && readAhead.isEmpty() && made.source.isCaughtUp(partition);
    }

    public OptionalDouble progress() {
        SourceParts made = parts;
        return made == null ? OptionalDouble.empty() : made.source.progress();
    }

    /** Why it is not connected, or else the empty text. Any thread may ask. */
    public String trouble() {
        SourceParts made = parts;
        return made == null ? binding.obstacle() : made.source.trouble().orElse("");
    }

    /** Any thread may ask. */
    public Optional<Inlet> inlet() {
        SourceParts made = parts;
        return made != null && made.source instanceof Inlet inlet ? Optional.of(inlet) : Optional.empty();
    }

    public void swapPlugins() throws IOException {
        Runnable onNews = wake;
        if (closed || onNews == null || binding.isCurrent()) {
            return;
        }
        SourceParts old = parts;
        if (old != null) {
            if (scan.finite() && old.source.position() == null) {
                // A pipe cannot be opened again, and the old objects serve for as long as they need no new class.
                return;
            }
            disconnect(old.source);
            if (position == null) {
                interrupt("a plug-in was swapped");
            }
        }
        connect(onNews);
    }

    /** Takes in no more for good. What has been taken in is still read. */
    public void stopReceiving() throws IOException {
        SourceParts made = parts;
        closed = true;
        if (made != null && holdsRest == null) {
            holdsRest = made.source.hangUp();
        }
    }

    /** The records that it has taken from its source and not yet given. */
    public List<Records> leftovers() {
        return readAhead.records();
    }

    /** That of its source after the leftovers. */
    public byte @Nullable [] position() {
        SourceParts made = parts;
        return made == null ? position : made.source.position();
    }

    /** Takes in no more for good, and keeps what has been taken in for the last checkpoint. */
    public void hangUp() throws IOException {
        SourceParts made = parts;
        closed = true;
        if (made != null) {
            disconnect(made.source);
        }
    }

    /** Tells, after what it holds, that rows may have been missed. */
    public void interrupt(String reason) {
        for (int partition = 0; partition < Math.max(1, partitions); partition++) {
            readAhead.add(Records.interruption(reason).in(partition));
        }
    }

    /**
     * Gives what acknowledges the position, for any thread to run once these bytes are durable.
     *
     * @throws CheckpointNotReadyException if the source is between two positions
     */
    public Runnable save(StateWriter out) throws IOException {
        SourceParts made = parts;
        if (made != null) {
            readAhead.readToPosition(made.source, scan.name());
        }
        byte[] reached = position();
        ChecksummedSections.writeOptional(out, reached);
        out.writeInt(partitions);
        QueuedRecordsCodec.write(out, leftovers());
        rereader.save(out);
        return () -> unacknowledged.set(reached);
    }

    public void restore(StateReader in) {
        position = ChecksummedSections.readOptional(in);
        partitions = in.readInt();
        QueuedRecordsCodec.read(in).forEach(readAhead::add);
        rereader.restore(in);
        restored = true;
    }

    /** Has it open its source at an earlier connection's position. */
    public void startAt(byte[] reached) {
        position = reached;
    }

    public void saveAppendix(StateWriter out) {
        readAhead.saveTimes(out);
    }

    public void restoreAppendix(StateReader in) {
        readAhead.restoreTimes(in);
    }

    private void disconnect(Source source) throws IOException {
        try (source) {
            parts = null;
            binding.release("");
            try {
                if (holdsRest == null ? source.hangUp() : holdsRest) {
                    readAhead.readRest(source);
                }
            } finally {
                position = source.position();
            }
        }
    }

    private void connect(Runnable onNews) throws IOException {
        SourceParts made = binding.make(environment -> new SourceParts(
                        RuntimeConnectorEndpoint.sourceOf(scan, environment),
                        new ComputedColumnEvaluator(definition, environment),
                        new RowConditions(scan, definition, environment)))
                .orElse(null);
        parts = made;
        if (made != null) {
            made.source.whenReady(onNews);
            if (made.source instanceof BufferingSource queue) {
                queue.refuseWhile(this::refusal);
                journalled = queue.hasJournal();
            }
            made.source.open(position);
            if (durable && made.source.position() == null) {
                goOnWithoutPosition(made.source);
            }
            restored = false;
        }
    }

    private void goOnWithoutPosition(Source source) throws IOException {
        rereads = scan.finite();
        if (rereads) {
            rereader.skip(source, scan.name());
        } else if (restored) {
            interrupt("Weir was restarted, and its source cannot replay");
        }
    }

    @Override
    public void close() throws IOException {
        SourceParts made = parts;
        closed = true;
        parts = null;
        binding.release("");
        if (made != null) {
            made.source.close();
        }
    }
}
