package weir.engine.runtime.intake.reader;

import java.io.Closeable;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.engine.Job;
import weir.api.io.Records;
import weir.api.operator.Loss;
import weir.api.plugin.Options;
import weir.api.problem.RunException;
import weir.api.problem.Warnings;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.Timestamps;
import weir.engine.planner.endpoint.SourceDefinition;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.intake.batch.IntakeBatchCodec;
import weir.engine.runtime.intake.batch.RejectedRow;
import weir.engine.runtime.intake.batch.UndeliveredInputRows;
import weir.engine.runtime.intake.batch.ValidatedRecords;
import weir.engine.runtime.localtime.DstOverlapResolver;
import weir.engine.runtime.source.OpenedSourceConnection;

/** A source being read: its validated records, and the counts of what came and what was lost. */
public final class SourceReader implements Closeable {
    private static final int LATEST_KEPT = 100;

    private final Scan scan;
    private final Options options;
    private final OpenedSourceConnection openSource;
    private final DstOverlapResolver resolver;
    private final RecordValidator validator;
    private final Warnings warnings;
    private final ZoneId zone;
    private final int batchSize;
    private final LateRowDiagnosis diagnosis = new LateRowDiagnosis();
    private final AtomicLong read = new AtomicLong();
    private final Map<Loss.Reason, Job.Tally> tallies = new EnumMap<>(Loss.Reason.class);
    private final Deque<Loss> latest = new ArrayDeque<>();

    /** The latest rows that were shed, which become losses only if they are asked for. */
    private final Deque<List<Loss>> latestShed = new ArrayDeque<>();

    private int latestShedRows;
    private volatile OptionalDouble progress = OptionalDouble.empty();
    private volatile boolean mayWait;
    private volatile long readBefore;
    private String origin = "";
    private boolean originHasRow;
    private @Nullable RejectedRow firstUnreadable;

    public SourceReader(Scan scan, RuntimeEnvironment environment) {
        this.scan = scan;
        options = SourceDefinition.of(scan).options();
        openSource = new OpenedSourceConnection(scan, environment);
        resolver = new DstOverlapResolver(scan, openSource, environment);
        validator = new RecordValidator(scan, options, environment);
        warnings = environment.warnings();
        zone = environment.zone();
        batchSize = environment.batchSize();
    }

    public OpenedSourceConnection openSource() {
        return openSource;
    }

    /** Whether the next read may have to wait for its rows. */
    public boolean mayWait() {
        return mayWait;
    }

    public synchronized Job.Intake report(OptionalDouble done) {
        takeInShed();
        return new Job.Intake(
                scan.name(),
                !scan.finite(),
                openSource.trouble(),
                count(),
                done,
                tallies.values().stream().map(this::withCause).toList(),
                List.copyOf(latest));
    }

    private Job.Tally withCause(Job.Tally tally) {
        Loss first = tally.first();
        return first.reason() != Loss.Reason.LATE
                ? tally
                : new Job.Tally(
                        tally.count(),
                        new Loss(
                                first.reason(),
                                first.position(),
                                first.detail() + diagnosis.describe(this::shown),
                                first.raw(),
                                first.met(),
                                first.noticed(),
                                first.span(),
                                first.timed(),
                                first.values()));
    }

    /** Counts rows that were taken in and will reach no query, and says so. */
    public void discard(Job.Intake rows) {
        synchronized (this) {
            read.addAndGet(rows.read());
            rows.losses().forEach(tally -> tallies.merge(tally.first().reason(), tally, IntakeCounts::sum));
            latest.addAll(rows.latest());
            takeInShed();
        }
        IntakeCounts.warnOfDiscarded(rows, warnings);
    }

    /** The row at a position of the input at hand has moved the watermark. */
    public void noteMover(long position, long time) {
        diagnosis.moved(origin, position, time);
    }

    public LateRowDiagnosis diagnosis() {
        return diagnosis;
    }

    public String shown(long time) {
        return scan.hasLogicalTime() ? Long.toString(time) : Timestamps.format(time, zone);
    }

    @Override
    public void close() throws IOException {
        openSource.close();
    }

    public synchronized void saveLosses(StateWriter out) {
        takeInShed();
        IntakeBatchCodec.writeTallies(out, tallies.values());
        IntakeBatchCodec.writeLosses(out, latest);
    }

    public synchronized void restoreLosses(StateReader in) {
        IntakeBatchCodec.readTallies(in)
                .forEach(tally -> tallies.put(tally.first().reason(), tally));
        latest.addAll(IntakeBatchCodec.readLosses(in));
    }

    /** As {@link OpenedSourceConnection#save}. */
    public Runnable savePlace(StateWriter out) throws IOException {
        // The sign of the count tells whether that state follows.
        out.writeLong(resolver.hasState() ? ~read.get() : read.get());
        if (resolver.hasState()) {
            resolver.save(out);
        }
        out.writeString(origin);
        out.writeBoolean(originHasRow);
        IntakeBatchCodec.writeRejections(out, Stream.ofNullable(firstUnreadable).toList());
        validator.save(out);
        return openSource.save(out);
    }

    public void restorePlace(StateReader in) {
        long count = in.readLong();
        read.set(count < 0 ? ~count : count);
        if (count < 0) {
            resolver.restore(in);
        }
        origin = in.readString();
        originHasRow = in.readBoolean();
        firstUnreadable =
                IntakeBatchCodec.readRejectedRows(in).stream().findFirst().orElse(null);
        validator.restore(in);
        openSource.restore(in);
    }

    /** How many records have been read. */
    public long count() {
        return Math.max(read.get(), readBefore);
    }

    /** An earlier run has read so many records, which will be read again and not counted twice. */
    public void recall(long records) {
        readBefore = records;
    }

    public Options options() {
        return options;
    }

    public DstOverlapResolver resolver() {
        return resolver;
    }

    public RecordValidator validator() {
        return validator;
    }

    public OptionalDouble progress() {
        return progress;
    }

    /** A live stream has no end at which to sum up, so it tells of its first loss for each reason at once. */
    public void count(Loss loss) {
        if (loss.reason() == Loss.Reason.LATE) {
            diagnosis.countLate();
        }
        if (!GuessedTimeLossReporter.isUncounted(loss, scan) && tally(loss) == 1) {
            warnOfFirst(loss);
        }
    }

    /** Counts rows that were shed, looking at none but the first. Any thread may call it. */
    public void countShed(List<Loss> shed) {
        if (tallyShed(shed) == shed.size()) {
            warnOfFirst(shed.get(0));
        }
    }

    /** A checkpoint may have counted shed rows that will be chosen from again. */
    public synchronized void recountShed(long count) {
        tallies.computeIfPresent(
                Loss.Reason.SHED, (reason, known) -> count == 0 ? null : new Job.Tally(count, known.first()));
    }

    private synchronized long tallyShed(List<Loss> shed) {
        latestShed.add(shed);
        latestShedRows += shed.size();
        while (latestShedRows - latestShed.element().size() >= LATEST_KEPT) {
            latestShedRows -= latestShed.remove().size();
        }
        Job.Tally known = tallies.get(Loss.Reason.SHED);
        var now = known == null
                ? new Job.Tally(shed.size(), shed.get(0))
                : new Job.Tally(known.count() + shed.size(), known.first());
        tallies.put(Loss.Reason.SHED, now);
        return now.count();
    }

    private void takeInShed() {
        for (List<Loss> shed = latestShed.poll(); shed != null; shed = latestShed.poll()) {
            latest.addAll(shed.subList(Math.max(0, latestShedRows - LATEST_KEPT), shed.size()));
            latestShedRows -= shed.size();
        }
        while (latest.size() > LATEST_KEPT) {
            latest.remove();
        }
    }

    private void warnOfFirst(Loss loss) {
        if (!scan.finite() && loss.reason() == Loss.Reason.GUESSED) {
            warnings.warn("times guessed by " + scan.name(), scan.name() + " guessed a time: " + loss.detail());
        }
        if (!scan.finite() && loss.reason().isDrop()) {
            warnings.warn(
                    "rows dropped by " + scan.name(),
                    scan.name() + " dropped a row as " + loss.reason().name().toLowerCase(Locale.ROOT) + ": "
                            + loss.detail().replaceAll("\\p{Cc}", " ") + ". DROPPED(" + scan.name()
                            + ") has any further ones");
        }
    }

    public void warnOfInterruption(String reason) {
        warnings.warn("interruptions of " + scan.name(), scan.name() + " may have missed rows: " + reason);
    }

    private synchronized long tally(Loss loss) {
        takeInShed();
        latest.add(loss);
        if (latest.size() > LATEST_KEPT) {
            latest.remove();
        }
        return tallies.merge(
                        loss.reason(),
                        new Job.Tally(1, loss),
                        (known, added) -> new Job.Tally(
                                known.count() + 1,
                                scan.finite() && loss.position() < known.first().position() ? loss : known.first()))
                .count();
    }

    /** Null at the end. */
    public @Nullable Records read() throws IOException {
        Records records = resolver.read(batchSize);
        progress = openSource.progress();
        mayWait = records != null && progress.isEmpty() && (records.size() < batchSize || batchSize == 1);
        if (records == null) {
            leaveOrigin();
        }
        return records;
    }

    public ValidatedRecords validate(Records records) {
        if (records.size() == 0) {
            return ValidatedRecords.NOTHING;
        }
        if (!records.origin().equals(origin)) {
            leaveOrigin();
            origin = records.origin();
        }
        read.addAndGet(records.size());
        ValidatedRecords validatedRecords = validateOrDiscard(records);
        originHasRow = originHasRow
                || !validatedRecords.rows().isEmpty()
                || validatedRecords.rejectedRows().stream().anyMatch(lost -> lost.reason() != Loss.Reason.UNREADABLE);
        if (!originHasRow && firstUnreadable == null) {
            firstUnreadable = validatedRecords.rejectedRows().get(0);
        }
        return validatedRecords;
    }

    private ValidatedRecords validateOrDiscard(Records records) {
        try {
            return validator.validate(records);
        } catch (RunException failure) {
            if (!scan.finite()) {
                discard(UndeliveredInputRows.of(List.of(records))
                        .discarded(scan.name(), "a row that came with it has stopped the stream", 0));
            }
            throw failure;
        }
    }

    private void leaveOrigin() {
        if (scan.finite() && !originHasRow && firstUnreadable != null) {
            throw new RunException(origin + ":" + firstUnreadable.position()
                    + ": no row of this file can be read, and in the first, " + firstUnreadable.detail()
                    + "; check the columns, types and options of " + scan.name() + " against the file");
        }
        originHasRow = false;
        firstUnreadable = null;
    }
}
