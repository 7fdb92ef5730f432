package weir.engine.runtime.revision;

import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import weir.api.data.Batch;
import weir.api.time.EventTime;
import weir.engine.runtime.graph.HostNode;
import weir.engine.runtime.graph.NestedGraph;
import weir.engine.runtime.intake.batch.IntakeBatch;

/** Runs a plan from a snapshot through the rows that are kept, as they now stand and in order of time. */
final class Replay {
    private static final int ROWS_PER_RUN = 4096;

    /** Larger snapshots lie further apart in proportion. */
    private static final int BYTES_OF_SMALL_SNAPSHOT = 65_536;

    private final List<RevisedStream> streams;
    private final PlanSnapshots snapshots;
    private final TimeSlices slices;
    private final HostNode host;
    private final NestedGraph graph;
    private final ResultChanges changes;
    private final PlanSnapshots.Snapshot start;
    private final Deque<PlanSnapshots.TableVersion> tables;

    /** How far the watermarks stay behind the rows at least, so that a label has its evidence. With no bound they wait for the end. */
    private final long lag;

    private final long[] marks;
    private long queued;

    /** @param changes takes those of the graph, and has the snapshot's open ones */
    Replay(
            List<RevisedStream> streams,
            PlanSnapshots snapshots,
            TimeSlices slices,
            HostNode host,
            PlanSnapshots.Snapshot start,
            NestedGraph graph,
            ResultChanges changes,
            long lag) {
        this.streams = streams;
        this.snapshots = snapshots;
        this.slices = slices;
        this.host = host;
        this.start = start;
        this.graph = graph;
        this.changes = changes;
        this.lag = lag;
        tables = snapshots.tablesFrom(slices.startOf(start.slice()));
        marks = streams.stream()
                .mapToLong(stream -> graph.inputWatermark(stream.input()))
                .toArray();
    }

    /** Runs up to the streams' present watermarks, and leaves snapshots on the way. */
    void runToPresent(long rowsPerSnapshot) {
        long bytes = start.bytes();
        long rows = 0;
        for (long slice = nextSlice(start.slice()); slice != Long.MAX_VALUE; slice = nextSlice(slice + 1)) {
            rows += offer(slice);
            boolean isPassed = streams.stream()
                            .map(RevisedStream::watermark)
                            .max(Long::compare)
                            .orElseThrow()
                    >= slices.startOf(slice + 1);
            if (lag != EventTime.END && isPassed && rows >= rowsPerSnapshot * (1 + bytes / BYTES_OF_SMALL_SNAPSHOT)) {
                takeSnapshot(slice + 1);
                bytes = snapshots.newest().bytes();
                rows = 0;
            }
        }
        refreshTablesBefore(EventTime.END, List.of());
        streams.forEach(stream -> stream.feed(graph));
        run();
    }

    /** Runs up to a slice, and leaves a snapshot there. */
    void runTo(long end) {
        for (long slice = nextSlice(start.slice()); slice < end; slice = nextSlice(slice + 1)) {
            var unused = offer(slice);
        }
        refreshTablesBefore(slices.startOf(end), List.of());
        offerBefore(slices.startOf(end), List.of());
        takeSnapshot(end);
    }

    private void takeSnapshot(long slice) {
        run();
        snapshots.add(slice, graph, changes.openAt(graph.watermark()));
    }

    private long nextSlice(long from) {
        long next = Long.MAX_VALUE;
        for (RevisedStream stream : streams) {
            next = Math.min(
                    next, Objects.requireNonNullElse(stream.kept().slices().ceiling(from), Long.MAX_VALUE));
        }
        return next;
    }

    /** Gives the number of its rows. A loss goes before them, since it must come before any watermark that passes its time. */
    private long offer(long slice) {
        refreshTablesBefore(slices.startOf(slice), List.of());
        var rest = new ArrayList<Batch>();
        for (int index = 0; index < marks.length; index++) {
            RowsByTime.Contents contents = streams.get(index).standing(slice);
            rest.add(contents.rows());
            if (!contents.losses().isEmpty()) {
                List<IntakeBatch.PositionedLoss> losses = contents.losses().stream()
                        .map(loss -> new IntakeBatch.PositionedLoss(0, loss))
                        .toList();
                graph.offer(
                        streams.get(index).input(),
                        new IntakeBatch(IntakeBatch.NO_ROWS, new long[0], losses, marks[index]));
            }
        }
        long rows = rest.stream().mapToLong(Batch::size).sum();
        refreshTablesBefore(slices.startOf(slice + 1), rest);
        offerBefore(slices.startOf(slice + 1), rest);
        queued += rows + 1;
        if (queued >= ROWS_PER_RUN) {
            run();
        }
        return rows;
    }

    private void refreshTablesBefore(long time, List<Batch> rest) {
        while (!tables.isEmpty() && tables.element().time() < time) {
            PlanSnapshots.TableVersion version = tables.remove();
            offerBefore(version.time(), rest);
            run();
            graph.refresh(version.input(), snapshots.read(version), RevisedStream.underWay(streams, version.time()))
                    .run();
        }
    }

    /** @param rest for each stream its rows that have not been offered, of which this takes some; or no batches at all */
    private void offerBefore(long time, List<Batch> rest) {
        for (int index = 0; index < marks.length; index++) {
            Batch rows = rest.isEmpty() ? IntakeBatch.NO_ROWS : rest.get(index);
            var after = new long[EventTime.firstAtOrAfter(rows.times(), 0, time)];
            for (int row = 0; row < after.length; row++) {
                after[row] = markAt(index, rows.times()[row]);
            }
            marks[index] = markAt(index, EventTime.plus(time, -1));
            graph.offer(
                    streams.get(index).input(),
                    new IntakeBatch(rows.slice(0, after.length), after, List.of(), marks[index]));
            if (!rest.isEmpty()) {
                rest.set(index, rows.slice(after.length, rows.size()));
            }
        }
    }

    /** A loss with no start lies in a slice before all event times, which must not become a watermark. */
    private long markAt(int index, long time) {
        RevisedStream stream = streams.get(index);
        long mark = Math.min(
                Math.min(stream.watermark(), stream.lastTime()), EventTime.plus(time, -Math.max(lag, stream.slack())));
        return lag == EventTime.END || mark < -EventTime.LIMIT ? marks[index] : Math.max(marks[index], mark);
    }

    private void run() {
        host.keepAlive();
        graph.run();
        queued = 0;
    }
}
