package weir.engine.runtime.revision;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.operator.Loss;
import weir.api.operator.Losses;
import weir.api.operator.Moments;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.operator.Refresh;
import weir.api.state.KeyedState;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.planner.revision.RevisionStep;
import weir.engine.runtime.context.RuntimeOperatorContext;
import weir.engine.runtime.graph.HostNode;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.batch.IntakeBatchCodec;
import weir.engine.runtime.store.ChecksummedSections;
import weir.support.rows.MomentQueue;

/**
 * Runs a {@link RevisionStep}: it decides when the plan is fed and when it is replayed. A live query does both as soon as it can. A finite one
 * does so at rows and watermarks that the data alone fix, so that its changes do not depend on the batch size.
 */
final class RevisingOperator implements Operator {
    /** A finite input's rows wait for no more than so many others. */
    private static final int ROWS_PER_FEED = 65_536;

    private final HostNode host;
    private final Moments moments;
    private final TimeSlices slices;
    private final List<Integer> tables = new ArrayList<>();
    private final Map<Integer, Arrivals> arrivals = new LinkedHashMap<>();
    private final RevisedPlan plan;
    private final boolean live;

    /** The watermark at which it next looks for work that it has put off. */
    private long nextLook = EventTime.BEGINNING + 1;

    /** What has come on one stream in the present run of moments. */
    private static final class Arrivals {
        final RevisedStream stream;
        final MomentQueue queue;
        final List<Loss> losses = new ArrayList<>();
        RevisedStream.Arrival run = new RevisedStream.Arrival(IntakeBatch.NO_ROWS, new long[0], new boolean[0]);
        int next;

        Arrivals(RevisedStream stream, List<Type> types) {
            this.stream = stream;
            queue = new MomentQueue(types);
        }
    }

    RevisingOperator(RevisionStep step, ReplayThresholds thresholds, RuntimeOperatorContext context) {
        host = HostNode.of(context);
        moments = context.moments();
        List<Scan> scans = step.inputs().stream().map(Scan::of).toList();
        live = scans.stream().anyMatch(scan -> !scan.finite());
        slices = TimeSlices.of(step, thresholds);
        KeyedState state = context.keyedState("revision", List.of(Type.BIGINT));
        for (int input = 0; input < scans.size(); input++) {
            Scan scan = scans.get(input);
            if (scan.table()) {
                tables.add(input);
            } else {
                arrivals.put(
                        input,
                        new Arrivals(
                                new RevisedStream(input, scan, step.columnsOf(input), slices, state, context),
                                scan.schema().types()));
            }
        }
        plan = new RevisedPlan(
                step, arrivals.values().stream().map(each -> each.stream).toList(), slices, thresholds, state, context);
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        Arrivals of = arrivals.get(input);
        if (of == null) {
            plan.addTable(input, rows, out);
        } else {
            of.queue.add(rows);
        }
    }

    @Override
    public void lose(int input, Losses losses, Output out) {
        Arrivals of = arrivals.get(input);
        if (of != null) {
            of.losses.addAll(losses.each());
        }
    }

    @Override
    public long advance(long watermark, Output out) {
        if (!plan.hasBegun()) {
            if (tables.stream().anyMatch(input -> host.inputWatermark(input, moments.last()) != EventTime.END)) {
                return EventTime.BEGINNING;
            }
            plan.begin(tables, out);
        }
        takeLosses(out);
        takeRows(out);
        arrivals.values().forEach(each -> each.stream.reach(each.stream.watermarkAfter(host, moments.last())));
        if (watermark == EventTime.END) {
            plan.finish(out);
            return watermark;
        }
        boolean looks = watermark >= nextLook;
        if (live || looks || !(plan.looksAhead() || arrivals.size() > 1)) {
            plan.feed(out);
        }
        if (live || looks) {
            plan.revise(false, out);
        }
        if (looks || (live && host.isCaughtUp())) {
            plan.trim(out);
        }
        nextLook = looks ? slices.startOf(slices.numberOf(watermark) + 1) : nextLook;
        return plan.finalBefore();
    }

    private void takeLosses(Output out) {
        for (Arrivals each : arrivals.values()) {
            for (Loss loss : each.losses) {
                boolean wasStale = plan.isStale();
                if (plan.isRevisedBy(each.stream, loss)) {
                    plan.feed(out);
                }
                plan.lose(each.stream, loss);
                reviseIfFinite(wasStale, out);
            }
            each.losses.clear();
        }
    }

    private void takeRows(Output out) {
        for (Arrivals each : arrivals.values()) {
            each.run = each.stream.examine(each.queue.takeAsOne(), host);
            each.next = 0;
        }
        for (Arrivals first = firstToStop(); first != null; first = firstToStop()) {
            int row = nextStop(first);
            int moment = first.run.rows().moment(row);
            for (Arrivals each : arrivals.values()) {
                int end = each.next;
                while (end < each.run.marks().length
                        && (each.equals(first) ? end < row : each.run.rows().moment(end) < moment)) {
                    end++;
                }
                takeUpTo(each, end);
            }
            plan.feed(out);
            takeUpTo(first, row + 1);
            reviseIfFinite(false, out);
        }
        arrivals.values().forEach(each -> takeUpTo(each, each.run.marks().length));
    }

    private void reviseIfFinite(boolean wasStale, Output out) {
        if (!live && !wasStale && plan.isStale()) {
            plan.revise(false, out);
        }
    }

    /** The stream of the next row before which the running plan must be fed, if there is one. */
    private @Nullable Arrivals firstToStop() {
        Arrivals first = null;
        int earliest = Integer.MAX_VALUE;
        for (Arrivals each : plan.isStale() ? List.<Arrivals>of() : arrivals.values()) {
            int row = nextStop(each);
            if (row < each.run.marks().length && each.run.rows().moment(row) < earliest) {
                first = each;
                earliest = each.run.rows().moment(row);
            }
        }
        return first;
    }

    private static int nextStop(Arrivals of) {
        int row = of.next;
        long end = Math.min(of.run.marks().length, row + ROWS_PER_FEED - 1 - of.stream.count() % ROWS_PER_FEED);
        while (row < end && !of.run.revising()[row]) {
            row++;
        }
        return row;
    }

    private void takeUpTo(Arrivals of, int end) {
        int from = of.next;
        if (from < end) {
            boolean[] revising = of.run.revising();
            plan.add(
                    of.stream,
                    of.run.rows().slice(from, end),
                    Arrays.copyOfRange(of.run.marks(), from, end),
                    IntStream.range(from, end).anyMatch(row -> revising[row]));
            of.next = end;
        }
    }

    @Override
    public long deadline() {
        return live ? EventTime.END : nextLook;
    }

    @Override
    public Optional<Runnable> refresh(int input, Refresh table) {
        return Optional.of(plan.refresh(input, table.rows()));
    }

    @Override
    public int stateVersion() {
        return ChecksummedSections.VERSION;
    }

    @Override
    public void save(StateWriter out) {
        out.writeLong(nextLook);
        for (Arrivals each : arrivals.values()) {
            each.queue.save(out);
            IntakeBatchCodec.writeLosses(out, each.losses);
        }
        plan.save(out);
    }

    @Override
    public void restore(StateReader in) {
        nextLook = in.readLong();
        for (Arrivals each : arrivals.values()) {
            each.queue.restore(in);
            each.losses.addAll(IntakeBatchCodec.readLosses(in));
        }
        plan.restore(in);
    }

    @Override
    public long footprint() {
        return plan.footprint();
    }

    @Override
    public void spill() {
        plan.spill();
    }
}
