package weir.engine.runtime.revision;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.operator.Loss;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.plan.Plan;
import weir.api.property.PlanProperties;
import weir.api.state.KeyedState;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.engine.planner.revision.RevisionStep;
import weir.engine.runtime.compatibility.StepId;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.context.RuntimeOperatorContext;
import weir.engine.runtime.graph.HostNode;
import weir.engine.runtime.graph.NestedGraph;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.store.ChecksummedSections;
import weir.support.rows.CompositeState;

/**
 * A plan that runs on the rows which come in time, with all that it takes to run it again: the rows, snapshots, and the results that were
 * given. After a late row or a correction the running plan is stale and gives nothing, until a replay has taken its place.
 */
final class RevisedPlan implements Stateful {
    private final ReplayThresholds thresholds;
    private final Plan nested;
    private final Map<Plan, StepId> ids;
    private final RuntimeEnvironment environment;
    private final HostNode host;
    private final List<RevisedStream> streams;
    private final TimeSlices slices;
    private final Supplier<ResultChanges> newChanges;
    private final ResultChanges given;
    private final PlanSnapshots snapshots;
    private final FailedRowCounts failures;
    private final ReplayPacing pacing;
    private final Set<Integer> unawaited;
    private final long lateSpan;

    /** As {@link RevisionStep#framesAhead}. */
    private final long framesAhead;

    /** As {@link PlanProperties#lookahead}. */
    private final OptionalLong lookahead;

    private @Nullable PlanRun running;

    /** Whether something has come that the running plan took, and that may make a label better which it has given. */
    private boolean hasNewEvidence;

    /** Results before this time never change. */
    private long finalBefore = EventTime.BEGINNING;

    /** The time just after the latest row. */
    private long unseen = EventTime.BEGINNING;

    RevisedPlan(
            RevisionStep step,
            List<RevisedStream> streams,
            TimeSlices slices,
            ReplayThresholds thresholds,
            KeyedState state,
            RuntimeOperatorContext context) {
        this.thresholds = thresholds;
        this.streams = streams;
        this.slices = slices;
        nested = step.nested();
        unawaited = step.unawaitedInputs();
        lateSpan = step.lateSpan();
        framesAhead = step.framesAhead();
        ids = StepId.ofSteps(nested);
        environment = context.nested();
        host = HostNode.of(context);
        List<Type> types = nested.schema().types().stream().skip(1).toList();
        boolean relation = step.givesRelation();
        newChanges = () -> new ResultChanges(state, types, slices, relation);
        given = newChanges.get();
        snapshots = new PlanSnapshots(state);
        failures = new FailedRowCounts(host);
        pacing = new ReplayPacing(
                step.inputs().stream().anyMatch(input -> !Scan.of(input).finite()), thresholds.firstAllowance());
        lookahead = context.properties(nested).lookahead();
        running = start(null, collecting(given, failures::count));
    }

    private PlanRun start(byte @Nullable [] saved, Output target) {
        return new PlanRun(out -> new NestedGraph(nested, ids, environment, host.queryNames(), saved, out), target);
    }

    private static Output collecting(ResultChanges changes, Consumer<Losses> onLosses) {
        return new Output() {
            @Override
            public void emit(Batch rows) {
                changes.add(rows);
            }

            @Override
            public void lose(Losses losses) {
                onLosses.accept(losses);
            }
        };
    }

    /** Has the running plan work through what it was offered. */
    private void run(Output out) {
        PlanRun plan = requireNonNull(running);
        plan.giveTo(new Output() {
            @Override
            public void emit(Batch rows) {
                given.add(rows);
                out.emit(rows.withMoments(null));
            }

            @Override
            public void lose(Losses losses) {
                failures.count(losses);
            }
        });
        plan.graph().run();
    }

    /** Gives a table's rows, which come before any stream's. */
    void addTable(int input, Batch rows, Output out) {
        requireNonNull(running).graph().offer(input, IntakeBatch.of(rows, EventTime.BEGINNING));
        run(out);
    }

    boolean hasBegun() {
        return !snapshots.isEmpty();
    }

    /** The tables have ended. */
    void begin(List<Integer> tables, Output out) {
        NestedGraph graph = requireNonNull(running).graph();
        tables.forEach(input -> graph.offer(input, IntakeBatch.nothing(EventTime.END)));
        run(out);
        snapshots.add(slices.numberOf(EventTime.BEGINNING), graph, given.openAt(EventTime.BEGINNING));
    }

    boolean isStale() {
        return running == null;
    }

    /** Whether the labels that it gives depend on how many later rows it has been given at once. */
    boolean looksAhead() {
        return lookahead.orElse(0) > 0;
    }

    /** @param revising whether one of the rows is late, replaces a row or deletes one */
    void add(RevisedStream stream, Batch rows, long[] marks, boolean revising) {
        long earliest = LongStream.of(rows.times()).min().orElseThrow();
        unseen = Math.max(unseen, LongStream.of(rows.times()).max().orElseThrow() + 1);
        stream.keep(rows, snapshots.oldest().slice());
        snapshots.dropAfter(slices.numberOf(earliest));
        pacing.noteRows(rows.size());
        stream.reach(marks[marks.length - 1]);
        if (revising) {
            markStale();
        } else if (running != null) {
            stream.queue(new IntakeBatch(rows.withMoments(null), marks, List.of(), stream.watermark()));
            for (int row = 0; row < marks.length && looksAhead() && !hasNewEvidence; row++) {
                hasNewEvidence = lookahead.getAsLong() == EventTime.END
                        || rows.times()[row] - lookahead.getAsLong() < marks[row];
            }
        }
    }

    /** A loss that reaches behind the watermark may void a label that has been given, so that is as urgent as a late row. */
    boolean isRevisedBy(RevisedStream stream, Loss loss) {
        return lookahead.isPresent()
                && loss.reason() != Loss.Reason.DUPLICATE
                && loss.span().start() < stream.watermark();
    }

    void lose(RevisedStream stream, Loss loss) {
        long slice =
                Math.max(snapshots.oldest().slice(), slices.numberOf(loss.span().start()));
        stream.kept().add(slice, loss);
        snapshots.dropAfter(slice);
        if (isRevisedBy(stream, loss)) {
            markStale();
        } else if (running != null) {
            stream.queue(IntakeBatch.nothing(stream.watermark()).with(loss));
        }
    }

    private void markStale() {
        running = null;
        streams.forEach(RevisedStream::forgetUnfed);
    }

    /** Gives the running plan what waits for it, and the watermarks. */
    void feed(Output out) {
        if (running != null) {
            NestedGraph graph = running.graph();
            streams.forEach(stream -> stream.feed(graph));
            run(out);
            noteFinal();
        }
    }

    /** As {@link Operator#refresh}. While it is stale, a snapshot stands in for the running plan, to refuse rows that will not do. */
    Runnable refresh(int input, Batch rows) {
        long shown = streams.stream()
                .mapToLong(RevisedStream::unseen)
                .filter(end -> end != EventTime.END)
                .reduce(unseen, Math::max);
        long time = Math.max(shown, slices.startOf(snapshots.newest().slice()));
        PlanRun tried = running != null
                ? running
                : start(snapshots.read(snapshots.newest()).graph(), collecting(newChanges.get(), losses -> {}));
        Runnable change = tried.graph().refresh(input, rows, RevisedStream.underWay(streams, time));
        return () -> {
            change.run();
            snapshots.addTable(time, input, rows);
        };
    }

    /** The streams have ended. A continuous window must not have moved on to the time of a row that was deleted since. */
    void finish(Output out) {
        for (RevisedStream stream : streams) {
            stream.endBeforeDeletedRows();
            if (stream.lastTime() != EventTime.END) {
                snapshots.dropAfter(slices.numberOf(stream.lastTime()));
                markStale();
            }
        }
        if (!hasNewEvidence) {
            feed(out);
        }
        revise(true, out);
    }

    /** Replays if there is a reason, and either it must be now or it can be afforded. */
    void revise(boolean now, Output out) {
        if (running != null && !hasNewEvidence) {
            return;
        }
        PlanSnapshots.Snapshot from = lookahead.orElse(0) == EventTime.END ? snapshots.oldest() : snapshots.newest();
        LongSupplier cost = () -> ReplayPacing.costOf(keptRows() - rowsBefore(from.slice()), from);
        if (!now && !pacing.allows(cost, running == null, host.isCaughtUp())) {
            return;
        }
        long began = System.nanoTime();
        markStale();
        ResultChanges changes = newChanges.get();
        PlanRun next = resume(from, changes, failures.ofReplay());
        new Replay(streams, snapshots, slices, host, from, next.graph(), changes, lookahead.orElse(0))
                .runToPresent(thresholds.rowsPerSnapshot());
        running = next;
        hasNewEvidence = false;
        given.replaceWith(changes, Math.max(finalBefore, from.watermark()), Math.max(finalBefore, unseen - 1))
                .forEach(out::emit);
        pacing.noteReplay(cost.getAsLong(), began);
        noteFinal();
    }

    private PlanRun resume(PlanSnapshots.Snapshot from, ResultChanges changes, Consumer<Losses> onLosses) {
        PlanSnapshots.Contents contents = snapshots.read(from);
        changes.addSigned(contents.open());
        return start(contents.graph(), collecting(changes, onLosses));
    }

    private void noteFinal() {
        if (running != null && !hasNewEvidence) {
            long reach = lookahead.orElse(0) == EventTime.END ? 0 : lookahead.orElse(0);
            long unrevisable = framesAhead == EventTime.END
                    ? (hasBegun() ? snapshots.oldest().watermark() : EventTime.BEGINNING)
                    : EventTime.plus(EventTime.plus(horizon(), -reach), -framesAhead);
            finalBefore = Math.max(finalBefore, Math.min(running.graph().watermark(), unrevisable));
        }
    }

    long finalBefore() {
        return finalBefore;
    }

    /** Once many rows are past revising, moves the oldest snapshot over them, and lets them go. */
    void trim(Output out) {
        long end = slices.numberOf(horizon());
        long kept = keptRows() + snapshots.tableRowsBefore(EventTime.END);
        if (horizon() == EventTime.END
                || end <= snapshots.oldest().slice()
                || kept < thresholds.rowsPerTrim()
                || rowsBefore(end) + snapshots.tableRowsBefore(slices.startOf(end))
                        < Math.max(thresholds.rowsPerTrim(), kept / 3)) {
            return;
        }
        revise(true, out);
        PlanSnapshots.Snapshot from = snapshots.oldest();
        ResultChanges changes = newChanges.get();
        long lag = lookahead.orElse(0) == EventTime.END ? 0 : lookahead.orElse(0);
        new Replay(
                        streams,
                        snapshots,
                        slices,
                        host,
                        from,
                        resume(from, changes, losses -> {}).graph(),
                        changes,
                        lag)
                .runTo(end);
        changes.delete();
        snapshots.dropBefore(end, slices.startOf(end));
        streams.forEach(stream -> stream.kept().removeBefore(end));
        given.forgetBefore(snapshots.oldest().watermark());
        failures.forgetBefore(snapshots.oldest().watermark());
    }

    /** Nothing can change the rows before this time, nor their evidence. A statement counts for as long as a late row does. */
    private long horizon() {
        long least = EventTime.END;
        for (RevisedStream stream : streams) {
            least = Math.min(least, stream.horizon());
            if (unawaited.contains(stream.input()) && !host.isCaughtUp(stream.input())) {
                least = Math.min(least, EventTime.plus(stream.watermark(), -lateSpan - 1));
            }
        }
        return least;
    }

    private long keptRows() {
        return streams.stream().mapToLong(stream -> stream.kept().rows()).sum();
    }

    private long rowsBefore(long slice) {
        return streams.stream()
                .mapToLong(stream -> stream.kept().rowsBefore(slice))
                .sum();
    }

    private Stateful parts() {
        return CompositeState.of(List.of(CompositeState.of(streams), given, snapshots, failures, pacing));
    }

    @Override
    public void save(StateWriter out) {
        ChecksummedSections.writeOptional(
                out, running == null ? null : running.graph().save());
        out.writeBoolean(hasNewEvidence);
        out.writeLong(finalBefore);
        out.writeLong(unseen);
        parts().save(out);
    }

    @Override
    public void restore(StateReader in) {
        byte[] saved = ChecksummedSections.readOptional(in);
        running = saved == null ? null : start(saved, collecting(given, failures::count));
        hasNewEvidence = in.readBoolean();
        finalBefore = in.readLong();
        unseen = in.readLong();
        parts().restore(in);
    }

    @Override
    public long footprint() {
        return parts().footprint() + (running == null ? 0 : running.graph().footprint());
    }

    @Override
    public void spill() {
        streams.forEach(RevisedStream::spill);
        given.spill();
    }
}
