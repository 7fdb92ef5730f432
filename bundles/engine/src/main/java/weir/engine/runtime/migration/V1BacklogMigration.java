package weir.engine.runtime.migration;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import weir.api.data.Batch;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.batch.IntakeBatchCodec;
import weir.engine.runtime.log.Log;
import weir.engine.runtime.log.LogCodec;
import weir.engine.runtime.log.LogPosition;
import weir.engine.runtime.log.LogSegmentFolder;
import weir.engine.runtime.output.PausedResultBuffer;
import weir.engine.runtime.query.CheckpointedPendingResults;
import weir.engine.runtime.store.CheckpointAttachedFiles;
import weir.engine.runtime.store.ChecksummedSections;
import weir.engine.runtime.store.ImmutableStateBytes;
import weir.engine.runtime.subscription.BacklogEntry;
import weir.engine.runtime.subscription.CheckpointedStreamSubscription;
import weir.engine.runtime.subscription.SubscriptionBacklog;

/**
 * Turns the backlogs of one checkpoint of format 1 into logs. There, each reader had a queue of its own: its oldest and newest elements in
 * the checkpoint, and between them files that the checkpoint names. Each file becomes one segment, and each reader of a stream gets a range of
 * the stream's log to itself. The positions are the same whenever a checkpoint is converted.
 */
final class V1BacklogMigration {
    /** Format 1 does not say how many rows a file had. */
    private static final int ROWS_OF_LOST_FILE = 1;

    private final CheckpointAttachedFiles attachments;

    /** Where the next range begins, by the ids of the publishers. */
    private final Map<String, LogPosition> ends = new HashMap<>();

    V1BacklogMigration(CheckpointAttachedFiles attachments) {
        this.attachments = attachments;
    }

    /** @param later the batches that came between the saving of its reader and that of its publisher */
    CheckpointedStreamSubscription subscription(
            String publisher, long batches, ImmutableStateBytes queue, ImmutableStateBytes later, List<String> files) {
        StateReader in = queue.reader();
        var unusedNumber = in.readLong();
        long streamRows = in.readLong();
        long streamWatermark = in.readLong();
        long watermark = in.readLong();

        Log<BacklogEntry> log = newLog(BacklogEntry.CODEC);
        log.extendTo(ends.getOrDefault(publisher, LogPosition.START));
        var backlog = new SubscriptionBacklog(log);
        backlog.follow();
        copyQueue(in, V1BacklogMigration::readEntry, log);
        for (IntakeBatch batch : IntakeBatchCodec.readAll(later.reader())) {
            log.append(BacklogEntry.of(batch, streamRows));
            streamRows += batch.rows().size();
            streamWatermark = batch.watermark();
        }
        backlog.stopFollowing();
        ends.put(publisher, log.end());

        var out = new StateWriter();
        List<String> segments = log.save(out, backlog.ranges());
        ImmutableStateBytes state =
                CheckpointedStreamSubscription.stateOf(backlog, watermark, streamRows, streamWatermark, null);
        backlog.clear();
        return new CheckpointedStreamSubscription(
                publisher, batches, state, new ImmutableStateBytes(out.toBytes()), both(files, segments));
    }

    private static BacklogEntry readEntry(StateReader in) {
        var unusedKind = in.readString();
        IntakeBatch batch = IntakeBatchCodec.read(in);
        var unusedNumber = in.readLong();
        return new BacklogEntry(batch, EventTime.BEGINNING, in.readLong(), BacklogEntry.arrivalAt(in.readLong()));
    }

    /** @param state a count, the queue of held results, and the state of the sink, which stays as it is */
    CheckpointedPendingResults outputs(ImmutableStateBytes state, List<String> files) {
        StateReader in = state.reader();
        var out = new StateWriter();
        out.writeLong(in.readLong());
        Log<Batch> log = newLog(PausedResultBuffer.CODEC);
        var held = new PausedResultBuffer(log, (why, rows) -> {});
        copyQueue(in, StateReader::readBatch, log);
        List<String> segments = held.save(out);
        held.clear();

        int rest = 0;
        for (; !in.isAtEnd(); rest++) {
            var unusedByte = in.readBoolean();
        }
        var converted = new ByteArrayOutputStream();
        converted.writeBytes(out.toBytes());
        converted.write(state.array(), state.array().length - rest, rest);
        return new CheckpointedPendingResults(
                new ImmutableStateBytes(converted.toByteArray()),
                both(files, segments),
                ImmutableStateBytes.NONE,
                ImmutableStateBytes.NONE);
    }

    /** One that spills nothing by itself. */
    private <T> Log<T> newLog(LogCodec<T> codec) {
        return new Log<>(codec, new LogSegmentFolder.Attached(attachments));
    }

    private <T> void copyQueue(StateReader in, Function<StateReader, T> element, Log<T> log) {
        readElements(in, element).forEach(log::append);
        for (int files = in.readInt(); files > 0; files--) {
            Optional<StateReader> file = read(attachments.pathOf(in.readString()));
            long bytes = in.readLong();
            if (file.isPresent()) {
                writeSegment(readElements(file.get(), element), log);
            } else {
                log.extendTo(log.end().next(ROWS_OF_LOST_FILE, bytes));
            }
        }
        readElements(in, element).forEach(log::append);
    }

    private static <T> List<T> readElements(StateReader in, Function<StateReader, T> element) {
        return in.readList(() -> element.apply(in));
    }

    /** Empty if it is missing or damaged. Its reader will be told when it gets there. */
    private static Optional<StateReader> read(Path file) {
        try (DataInputStream in = ChecksummedSections.open(file)) {
            return Optional.of(ChecksummedSections.reader(ChecksummedSections.read(in, Files.size(file))));
        } catch (IOException lost) {
            return Optional.empty();
        }
    }

    private <T> void writeSegment(List<T> elements, Log<T> log) {
        try {
            for (T element : elements) {
                log.write(element);
            }
            log.roll();
        } catch (IOException failure) {
            throw new RunException(
                    "cannot convert the backlogs in " + attachments.pathOf("") + " (" + failure
                            + "); make room there, and start again",
                    failure);
        }
    }

    /** The old files must stay until a checkpoint of today's format stands. */
    private static List<String> both(List<String> files, List<String> segments) {
        return Stream.concat(files.stream(), segments.stream()).toList();
    }
}
