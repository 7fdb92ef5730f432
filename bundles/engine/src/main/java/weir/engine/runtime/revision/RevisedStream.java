package weir.engine.runtime.revision;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.Refresh;
import weir.api.state.KeyedState;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.runtime.graph.HostNode;
import weir.engine.runtime.graph.NestedGraph;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.batch.IntakeBatchCodec;
import weir.engine.runtime.intake.view.LastVersions;
import weir.support.rows.RowBuffer;

/** One stream of a revision step: its rows back to the oldest snapshot, and those that the running plan has yet to get. */
final class RevisedStream implements Stateful {
    private final int input;
    private final String name;
    private final long beyondSlack;
    private final long slack;
    private final List<Type> types;
    private final boolean addsMarks;
    private final int[] key;
    private final @Nullable Evaluator deleted;
    private final RecentKeys recent;
    private final TimeSlices slices;
    private final RowsByTime kept;
    private final List<IntakeBatch> unfed = new ArrayList<>();

    /** As it would be with no LATE. */
    private long watermark = EventTime.BEGINNING;

    private long count;
    private boolean knowsRecent = true;

    /** See {@link #endBeforeDeletedRows}. */
    private long lastTime = EventTime.END;

    /**
     * The rows of one run of moments.
     *
     * @param marks the stream's watermark after each
     * @param revising whether each is late, replaces a row or deletes one, so that the running plan cannot take it
     */
    record Arrival(Batch rows, long[] marks, boolean[] revising) {}

    /** @param columns those that the plan takes */
    RevisedStream(
            int input,
            Scan scan,
            Schema columns,
            TimeSlices slices,
            KeyedState state,
            QueryPlanningEnvironment environment) {
        this.input = input;
        name = scan.name();
        this.slices = slices;
        beyondSlack = scan.takesLateRows() ? scan.lateBeyondSlack() : 0;
        slack = Objects.requireNonNullElse(scan.asDeclared().slack(), 0L);
        key = scan.schema().indexesOf(scan.givesLastVersions() ? List.of() : scan.key());
        deleted = key.length == 0 ? null : LastVersions.deletedOf(scan, environment);
        recent = new RecentKeys(key, slices);
        types = columns.types();
        addsMarks = columns.has(Scan.MARK) && !scan.isPartitioned();
        kept = new RowsByTime(state, types);
    }

    int input() {
        return input;
    }

    long slack() {
        return slack;
    }

    long watermark() {
        return watermark;
    }

    /** The time just after the latest that it has shown, by a row, a heartbeat or the clock. */
    long unseen() {
        return EventTime.plus(watermark, slack + 1);
    }

    /** As {@link Refresh#underWay}, when the streams had shown the times before one. */
    static Map<String, Span> underWay(List<RevisedStream> streams, long unseen) {
        return streams.stream()
                .collect(Collectors.toMap(
                        stream -> stream.name,
                        stream -> new Span(EventTime.plus(unseen, -stream.slack - 1), unseen),
                        (one, same) -> one));
    }

    /** No row before this time can come or change. A stream that revises nothing sets no bound. */
    long horizon() {
        return beyondSlack == 0 && key.length == 0 ? EventTime.END : EventTime.plus(watermark, -beyondSlack);
    }

    /** How many rows it has had. */
    long count() {
        return count;
    }

    RowsByTime kept() {
        return kept;
    }

    /** Its watermark after a moment of the present run. */
    long watermarkAfter(HostNode host, int moment) {
        return Math.max(watermark, EventTime.plus(host.inputWatermark(input, moment), beyondSlack));
    }

    Arrival examine(Batch rows, HostNode host) {
        var marks = new long[rows.size()];
        var revising = new boolean[rows.size()];
        for (int row = 0; row < marks.length; row++) {
            revising[row] = rows.times()[row] < (row == 0 ? watermark : marks[row - 1]);
            marks[row] = watermarkAfter(host, rows.moment(row));
        }
        if (key.length > 0 && !rows.isEmpty()) {
            recallRecent();
            recent.add(rows, revising);
            recent.forgetBefore(marks[marks.length - 1]);
            for (int row : deleted == null ? new int[0] : ((BooleanColumn) deleted.evaluate(rows)).trueRows()) {
                revising[row] = true;
            }
        }
        return new Arrival(addsMarks ? rows.plus(List.of(metBy(marks))) : rows, marks, revising);
    }

    /** The watermark that each row met, with LATE as the slack. */
    private Column metBy(long[] marks) {
        var met = new long[marks.length];
        Arrays.setAll(met, row -> EventTime.plus(row == 0 ? watermark : marks[row - 1], -beyondSlack));
        return new LongColumn(Type.BIGINT, met, null);
    }

    private void recallRecent() {
        for (long slice : knowsRecent ? Set.<Long>of() : kept.slices().tailSet(slices.numberOf(watermark))) {
            Batch rows = kept.read(slice).rows();
            recent.add(rows, new boolean[rows.size()]);
        }
        knowsRecent = true;
    }

    /** @param firstSlice that of the oldest snapshot. An earlier row is filed there, since the snapshot does not have it */
    void keep(Batch rows, long firstSlice) {
        kept.add(rows, time -> Math.max(firstSlice, slices.numberOf(time)));
        count += rows.size();
    }

    /** Has the running plan get a batch when it is next fed. */
    void queue(IntakeBatch batch) {
        unfed.add(batch);
    }

    void reach(long mark) {
        watermark = Math.max(watermark, mark);
    }

    /** As one batch, so that the plan's pieces do not depend on how the rows came. */
    void feed(NestedGraph running) {
        var rows = new ArrayList<Batch>();
        var losses = new ArrayList<IntakeBatch.PositionedLoss>();
        int before = 0;
        for (IntakeBatch batch : unfed) {
            for (IntakeBatch.PositionedLoss placed : batch.losses()) {
                losses.add(new IntakeBatch.PositionedLoss(before + placed.after(), placed.loss()));
            }
            if (!batch.rows().isEmpty()) {
                rows.add(batch.rows());
                before += batch.rows().size();
            }
        }
        long[] marks = unfed.size() == 1
                ? unfed.get(0).marks()
                : unfed.stream()
                        .flatMapToLong(batch -> LongStream.of(batch.marks()))
                        .toArray();
        running.offer(input, new IntakeBatch(RowBuffer.concat(types, rows), marks, losses, watermark));
        unfed.clear();
    }

    void forgetUnfed() {
        unfed.clear();
    }

    /** The stream has ended. If its latest rows were deleted, its {@link #lastTime} is that of the latest one that stands. */
    void endBeforeDeletedRows() {
        long latest = EventTime.BEGINNING;
        for (long slice : deleted == null ? Set.<Long>of() : kept.slices().descendingSet()) {
            latest = LongStream.of(kept.read(slice).rows().times()).reduce(latest, Math::max);
            long standing = LongStream.of(standing(slice).rows().times()).reduce(EventTime.BEGINNING, Math::max);
            lastTime = standing < latest ? standing : EventTime.END;
            if (standing != EventTime.BEGINNING) {
                return;
            }
        }
    }

    /** No replay moves the watermark past this, short of the end. */
    long lastTime() {
        return lastTime;
    }

    /** The rows of a slice as they now stand, in order of time, and its losses. */
    RowsByTime.Contents standing(long slice) {
        RowsByTime.Contents all = kept.read(slice);
        Batch rows = key.length == 0 ? all.rows() : LastVersions.rowsOf(all.rows(), key, deleted);
        return new RowsByTime.Contents(RowBuffer.byTime(rows), all.losses());
    }

    @Override
    public void save(StateWriter out) {
        out.writeLong(watermark);
        out.writeLong(count);
        IntakeBatchCodec.writeAll(out, unfed);
        kept.save(out);
    }

    @Override
    public void restore(StateReader in) {
        watermark = in.readLong();
        count = in.readLong();
        unfed.addAll(IntakeBatchCodec.readAll(in));
        kept.restore(in);
        knowsRecent = false;
    }

    @Override
    public long footprint() {
        return kept.footprint()
                + recent.footprint()
                + unfed.stream().mapToLong(IntakeBatch::footprint).sum();
    }

    @Override
    public void spill() {
        kept.spill();
    }
}
