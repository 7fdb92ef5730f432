package weir.engine.runtime.history;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import weir.api.algebra.Scan;
import weir.api.data.Schema;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.planner.endpoint.IntakeOptions;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.store.CheckpointAttachedFiles;
import weir.engine.runtime.store.ImmutableStateBytes;

/**
 * What is kept of one live stream, over all its connections and definitions, and the place at which a new connection goes on. One connection at a
 * time adds to it. Any thread may call it.
 */
public final class StreamHistory {
    private final String name;
    private final CompressedLog log;
    private RowLayout layout = RowLayout.of(Schema.EMPTY);
    private long watermark = EventTime.BEGINNING;
    private long unseen = EventTime.BEGINNING;

    /** As {@link IntakeOptions#keepOf}. */
    private long keep = IntakeOptions.KEEP_OPEN_WINDOWS;

    /** The last watermark in the log. A move with no rows is entered only when rows follow. */
    private long logged = EventTime.BEGINNING;

    private boolean wanted = true;
    private boolean connected;
    private Resumption resumption = Resumption.NONE;

    /**
     * Where the last connection has left its source.
     *
     * @param source a digest of the options that say where the rows come from
     * @param position empty unless the source would give its rows again
     * @param key how the columns of {@code unique} were read
     * @param seenKeys those that {@code unique} remembered, or empty
     */
    public record Resumption(String source, ImmutableStateBytes position, String key, ImmutableStateBytes seenKeys) {
        static final Resumption NONE = new Resumption("", ImmutableStateBytes.NONE, "", ImmutableStateBytes.NONE);
    }

    StreamHistory(String name, CheckpointAttachedFiles attachments) {
        this.name = name;
        log = new CompressedLog(attachments);
    }

    public String name() {
        return name;
    }

    public CompressedLog log() {
        return log;
    }

    public synchronized long watermark() {
        return watermark;
    }

    /** The end of the times that its rows and losses have had. */
    public synchronized long unseen() {
        return unseen;
    }

    /** Whether its stream says how long it is kept, so that it outlasts its queries. */
    public synchronized boolean isKeptByOption() {
        return keep > 0;
    }

    synchronized void stopKeeping() {
        keep = Math.min(keep, IntakeOptions.KEEP_OPEN_WINDOWS);
    }

    synchronized void setKeep(long length) {
        keep = length;
    }

    synchronized long keep() {
        return keep;
    }

    /** Whether its event time was read as that of a layout is. */
    public synchronized boolean hasTimeOf(RowLayout other) {
        return layout.time().equals(other.time());
    }

    synchronized boolean isConnected() {
        return connected;
    }

    /** Whether its last connection had a position in another source. */
    synchronized boolean wasReadFromOtherThan(String source) {
        return !resumption.position.isEmpty() && !resumption.source.equals(source);
    }

    public synchronized Resumption takeResumption() {
        Resumption last = resumption;
        resumption = Resumption.NONE;
        return last;
    }

    /** @param earlier the end of the times that the connection has had without it */
    synchronized void connect(RowLayout next, long length, long earlier) {
        if (next.slack() < layout.slack() && !next.schema().has(Scan.MARK)) {
            watermark = EventTime.plus(watermark, layout.slack() - next.slack());
        }
        if (earlier > unseen && earlier != EventTime.END) {
            log.skip(IntakeBatch.nothing(watermark), earlier);
            unseen = earlier;
        }
        layout = next;
        keep = length;
        connected = true;
        wanted = true;
    }

    public synchronized void disconnect(Resumption place) {
        resumption = place;
        connected = false;
    }

    /** While no query looks back and no option asks for it, rows are not even written. */
    public synchronized void setWanted(boolean byQueries) {
        wanted = byQueries;
    }

    /** It does no I/O, and {@link CompressedLog#writeSoon} must follow. */
    public synchronized void append(IntakeBatch batch, long watermarkBefore, long unseenAfter) {
        boolean ends = batch.watermark() == EventTime.END;
        unseen = ends ? unseen : Math.max(unseen, unseenAfter);
        long reached = ends ? Math.max(watermark, watermarkBefore) : batch.watermark();
        if (keep == IntakeOptions.KEEP_NOTHING || (keep == IntakeOptions.KEEP_OPEN_WINDOWS && !wanted)) {
            log.skip(batch, unseen);
        } else if (!batch.isEmpty()) {
            if (watermarkBefore > logged) {
                log.append(layout, IntakeBatch.nothing(watermarkBefore));
            }
            log.append(layout, ends ? new IntakeBatch(batch.rows(), batch.marks(), batch.losses(), reached) : batch);
            logged = reached;
        }
        watermark = Math.max(watermark, reached);
    }

    /** Whether rows from a time on lack one of some columns. */
    public boolean lacks(Set<String> columns, RowLayout now, long from) {
        return log.layoutsFrom(from).stream().anyMatch(then -> !Collections.disjoint(now.unknownIn(then), columns));
    }

    /** Nothing may be appended meanwhile. */
    public SavedHistory save() {
        var out = new StateWriter();
        List<String> segments = log.save(out);
        synchronized (this) {
            layout.write(out);
            out.writeLong(watermark);
            out.writeLong(unseen);
            out.writeLong(keep);
            out.writeString(resumption.source);
            out.writeBytes(resumption.position.array());
            if (!resumption.seenKeys.isEmpty()) {
                out.writeString(resumption.key);
                out.writeBytes(resumption.seenKeys.array());
            }
        }
        return new SavedHistory(name, false, new ImmutableStateBytes(out.toBytes()), segments);
    }

    synchronized void restore(StateReader in) {
        log.restore(in);
        layout = RowLayout.read(in);
        watermark = in.readLong();
        unseen = in.readLong();
        keep = in.readLong();
        String source = in.readString();
        var position = new ImmutableStateBytes(in.readBytes());
        resumption = in.isAtEnd()
                ? new Resumption(source, position, "", ImmutableStateBytes.NONE)
                : new Resumption(source, position, in.readString(), new ImmutableStateBytes(in.readBytes()));
    }
}
