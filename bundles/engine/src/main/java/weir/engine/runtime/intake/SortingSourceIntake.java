package weir.engine.runtime.intake;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.io.Records;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.batch.IntakeBatchCodec;
import weir.engine.runtime.intake.batch.RejectedRow;
import weir.engine.runtime.intake.batch.ValidatedRecords;
import weir.engine.runtime.intake.reader.SourceReader;
import weir.engine.runtime.intake.watermark.WatermarkTracker;
import weir.engine.runtime.sort.ExternalSorter;
import weir.engine.runtime.sort.SortedRowReader;

/** Reads all of a finite stream with no SLACK, then delivers its rows and its losses by time. After a restart it reads and sorts it all again, and passes over what it has delivered. */
final class SortingSourceIntake implements SourceIntake {
    /** About how much of the work lies in reading. */
    private static final double READING_SHARE = 0.7;

    private final String name;
    private final SourceReader reader;
    private final WatermarkTracker tracker;
    private final int width;
    private final List<Type> lossTypes;
    private final Path folder;
    private final ExternalSorter rows;
    private final ExternalSorter losses;
    private final Deque<IntakeBatch> ready = new ArrayDeque<>();
    private @Nullable SortedReaders readers;
    private Batch unsent = IntakeBatch.NO_ROWS;
    private long sortedRows;
    private long replayed;
    private long replayedLosses;
    private boolean isResolved;

    /** Of the times that have been read, in their order. */
    private long hash;

    /** That of the whole input, once it has been read in this run or an earlier one. */
    private long wholeHash;

    private volatile double replayedShare;

    private record SortedReaders(SortedRowReader rows, SortedRowReader losses) {}

    SortingSourceIntake(Scan scan, SourceReader reader, RuntimeEnvironment environment) {
        name = scan.name();
        this.reader = reader;
        tracker = new WatermarkTracker(scan, reader);
        List<Type> types = scan.schema().types();
        width = types.size();
        lossTypes = concat(types, RejectedRow.ADDED_TYPES);
        long budget = environment.settings().size(EngineSettings.SPOOL_MEMORY);
        folder = Path.of(environment.settings().text(EngineSettings.SPOOL_FOLDER));
        // A row can turn out to be a repeat only once it is sorted, so it then takes its position and its text along.
        rows = new ExternalSorter(
                tracker.dropsRepeats() ? concat(types, List.of(Type.BIGINT, Type.STRING)) : types, budget, folder);
        losses = new ExternalSorter(lossTypes, budget / 4, folder);
    }

    @Override
    public SourceReader reading() {
        return reader;
    }

    @Override
    public IntakeBatch next() throws IOException {
        if (!ready.isEmpty()) {
            return ready.remove();
        }
        Records records = readers == null ? reader.read() : null;
        try {
            if (records != null) {
                addToSorters(reader.validate(records));
                return IntakeBatch.nothing(EventTime.BEGINNING);
            }
            if (readers == null) {
                readers = sort();
            }
            return replay(readers);
        } catch (IOException failure) {
            throw new RunException(
                    "cannot sort the input in " + folder + " (" + failure
                            + "); set spool_folder to a folder with room, or state a SLACK",
                    failure);
        }
    }

    @Override
    public OptionalDouble progress() {
        return replayedShare > 0
                ? OptionalDouble.of(READING_SHARE + (1 - READING_SHARE) * replayedShare)
                : reader.progress().stream().map(share -> READING_SHARE * share).findFirst();
    }

    @Override
    public long footprint() {
        return tracker.footprint();
    }

    @Override
    public void close() throws IOException {
        try (rows;
                losses) {
            reader.close();
        }
    }

    @Override
    public Runnable save(StateWriter out) {
        // The sign of the count tells whether the rows were sorted with their local times resolved.
        out.writeLong(isResolved || reader.resolver().hasMetGuess() ? ~replayed : replayed);
        out.writeLong(replayedLosses);
        out.writeLong(wholeHash);
        out.writeLong(reader.count());
        IntakeBatchCodec.writeAll(out, ready);
        tracker.save(out);
        reader.saveLosses(out);
        return () -> {};
    }

    @Override
    public void restore(StateReader in) {
        long count = in.readLong();
        isResolved = count < 0;
        replayed = isResolved ? ~count : count;
        replayedLosses = in.readLong();
        if (!isResolved && replayed + replayedLosses > 0) {
            reader.resolver().keepUsualReadings();
        }
        wholeHash = in.readLong();
        reader.recall(in.readLong());
        ready.addAll(IntakeBatchCodec.readAll(in));
        tracker.restore(in);
        reader.restoreLosses(in);
    }

    private SortedReaders sort() throws IOException {
        var sorted = new SortedReaders(rows.rowReader(), losses.rowReader());
        if (replayed + replayedLosses > 0
                && !(hash == wholeHash && sorted.rows.skip(replayed) && sorted.losses.skip(replayedLosses))) {
            throw new RunException("the input of " + name
                    + " has changed since the checkpoint; put it back, or start anew in another data folder");
        }
        wholeHash = hash;
        return sorted;
    }

    private void addToSorters(ValidatedRecords validatedRecords) throws IOException {
        Batch kept = validatedRecords.rows();
        if (tracker.dropsRepeats()) {
            long[] positions = IntStream.range(0, kept.size())
                    .mapToLong(validatedRecords.position())
                    .toArray();
            String[] texts = IntStream.range(0, kept.size())
                    .mapToObj(validatedRecords.raw())
                    .toArray(String[]::new);
            kept = kept.plus(List.of(new LongColumn(Type.BIGINT, positions, null), StringColumn.plain(texts)));
        }
        rows.add(kept);
        sortedRows += kept.size();
        for (long time : kept.times()) {
            hash = 31 * hash + time;
        }
        var lost = new BatchBuilder(lossTypes);
        validatedRecords.rejectedRows().forEach(rejectedRow -> lost.addRow(rejectedRow.time(), rejectedRow.asRow()));
        losses.add(lost.build());
    }

    /** A loss goes before the rows of its time. */
    private IntakeBatch replay(SortedReaders sorted) throws IOException {
        Batch block = unsent.isEmpty()
                ? Objects.requireNonNullElse(sorted.rows.take(EventTime.END), IntakeBatch.NO_ROWS)
                : unsent;
        long[] times = block.times();
        Batch lost = Objects.requireNonNullElse(
                sorted.losses.take(block.isEmpty() ? EventTime.END : times[times.length - 1]), IntakeBatch.NO_ROWS);
        if (block.isEmpty() && lost.isEmpty()) {
            return tracker.end();
        }
        var rejectedRows = new ArrayList<RejectedRow>();
        for (int row = 0; row < lost.size(); row++) {
            rejectedRows.add(RejectedRow.fromRow(lost, row, EventTime.firstAtOrAfter(times, 0, lost.times()[row])));
        }
        Batch sent = block.slice(0, EventTime.firstAtOrAfter(times, 0, sorted.losses.nextTime()));
        unsent = block.slice(sent.size(), block.size());
        replayed += sent.size();
        replayedLosses += lost.size();
        replayedShare = replayed / (sortedRows + 1.0);
        ready.addAll(tracker.sequence(
                new ValidatedRecords(
                        sent.isEmpty() ? sent : sent.with(sent.columns().subList(0, width)),
                        row -> ((LongColumn) sent.column(width)).get(row),
                        row -> String.valueOf(sent.column(width + 1).value(row)),
                        rejectedRows),
                0));
        return ready.remove();
    }

    private static List<Type> concat(List<Type> first, List<Type> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
