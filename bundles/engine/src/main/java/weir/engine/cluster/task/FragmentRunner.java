package weir.engine.cluster.task;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.cluster.MessageChannel;
import weir.api.cluster.ClusterTask;
import weir.api.data.Batch;
import weir.api.operator.Losses;
import weir.api.operator.Output;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.problem.RunException;
import weir.api.problem.Warnings;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.planner.expression.FormerWindowEdges;
import weir.engine.runtime.graph.TaskGraph;
import weir.engine.runtime.graph.ExchangeInputNode;
import weir.engine.runtime.intake.InputBatch;
import weir.engine.runtime.intake.InputBatchCodec;
import weir.engine.cluster.layout.ExchangeStep;
import weir.engine.cluster.layout.ClusterLayout;
import weir.engine.cluster.layout.StepLocation;
import weir.engine.planner.plugins.TaskAssignment;
import weir.engine.planner.plugins.QueryEnvironment;
import weir.engine.planner.plugins.WarningLimiter;
import weir.engine.runtime.store.ChecksummedSections;

/** A fragment with its ways out. */
abstract class FragmentRunner implements ClusterTask {
    /** The way back to a submitter is a remote call, which is narrower than that between tasks. */
    private static final int LARGEST_FOR_SUBMITTER = 1 << 20;

    final SerializedJobPlan drawing;

    final TaskGraph fragment;
    final QueryEnvironment environment;
    final List<Plan> exchanges;
    final MessageChannel post;
    private final List<Plan> steps;
    private final List<ExchangeSender> dispatches = new ArrayList<>();
    private final WarningLimiter warnings;

    FragmentRunner(
            SerializedJobPlan drawing,
            Predicate<StepLocation> here,
            TaskAssignment berth,
            MessageChannel post,
            Function<Warnings, QueryEnvironment> surroundings) {
        this.drawing = drawing;

        this.post = post;
        ClusterLayout layout = drawing.layout();
        warnings = new WarningLimiter(message -> tellSubmitter(post, new ExchangeMessage.Warning(message)));
        environment = surroundings.apply(warnings).with(drawing.settings()).at(berth);
        exchanges = layout.exchanges();
        steps = layout.stepsAt(here);
        fragment = new TaskGraph(drawing.query(), steps, step -> exchanges.contains(step) || isTable(step), environment);
        for (int number = 0; number < exchanges.size(); number++) {
            ExchangeStep exchange = ExchangeStep.of(exchanges.get(number));
            StepLocation site = layout.siteOf(exchange.input());
            if (here.test(site)) {
                var source = fragment.node(exchange.input());
                var dispatch = new ExchangeSender(
                        number,
                        exchange,
                        source,
                        site.divided() ? berth : new TaskAssignment(0, 1, null),
                        drawing.shards(),
                        post);
                source.addReader(dispatch);
                dispatches.add(dispatch);
            }
        }
    }

    static void tellSubmitter(MessageChannel post, ExchangeMessage parcel) {
        post.send(MessageChannel.SUBMITTER, 0, parcel.toBytes());
    }

    /** Whether the plan's last step is among its own. */
    final boolean hasResults() {
        return steps.contains(drawing.layout().plan());
    }

    final void giveResults(Consumer<Batch> taker) {
        int width = drawing.columns().size();
        fragment.node(drawing.layout().plan()).addReader(new Output() {
            @Override
            public void emit(Batch rows) {
                taker.accept(rows.with(rows.columns().subList(0, width)));
            }

            @Override
            public void lose(Losses losses) {}
        });
    }

    final void giveResultsToSubmitter() {
        giveResults(this::sendResults);
    }

    private void sendResults(Batch rows) {
        byte[] parcel = new ExchangeMessage.Rows(ExchangeMessage.RESULTS, rows).toBytes();
        if (parcel.length <= LARGEST_FOR_SUBMITTER || rows.size() == 1) {
            post.send(MessageChannel.SUBMITTER, 0, parcel);
        } else {
            sendResults(rows.slice(0, rows.size() / 2));
            sendResults(rows.slice(rows.size() / 2, rows.size()));
        }
    }

    /** Opens its fragment, and gives that each table that its state does not hold yet. */
    final void open(Runnable wake) {
        fragment.open(wake);
        for (Plan step : steps) {
            if (isTable(step) && fragment.node(step).watermark() != EventTime.END) {
                fragment.give(step, inflow -> pour(Scan.of(step).name(), inflow));
            }
        }
        fragment.advance();
    }

    private void pour(String table, ExchangeInputNode inflow) {
        for (byte[] bytes : requireNonNull(drawing.tables().get(table))) {
            InputBatch delivery = InputBatchCodec.read(ChecksummedSections.reader(bytes));
            if (!delivery.losses().isEmpty()) {
                inflow.lose(new Losses(
                        table,
                        delivery.losses().stream().map(InputBatch.Placed::loss).toList()));
            }
            inflow.emit(delivery.rows());
        }
        inflow.hear(0, 1, EventTime.END, true);
    }

    private static boolean isTable(Plan step) {
        return step.is(Scan.KIND) && Scan.of(step).table();
    }

    final void saveFragment(StateWriter out) {
        out.writeInt(drawing.fingerprint());
        fragment.save(out);
    }

    final void restoreFragment(StateReader in) {
        if (in.readInt() != drawing.fingerprint()) {
            throw anotherQuery(drawing);
        }
        fragment.restore(in);
    }

    static RunException anotherQuery(SerializedJobPlan drawing) {
        return new RunException(
                "the saved state of " + drawing.query()
                        + " is that of another query, time zone or number of shards; put those back, or start anew in another folder");
    }

    /** Refuses state that a later Weir has written. */
    static StateReader readerOf(byte[] state) {
        StateReader in = ChecksummedSections.reader(state);
        readHeader(in);
        return in;
    }

    /**
     * The drawing for a task that goes on from a state. No task knows how far the others have come, so a job that was saved in format 1
     * keeps its {@link FormerWindowEdges} for as long as it runs.
     */
    static SerializedJobPlan resumed(SerializedJobPlan drawing, byte @Nullable [] state) {
        long until = state == null ? EventTime.BEGINNING : readHeader(ChecksummedSections.reader(state));
        return new SerializedJobPlan(
                drawing.query(),
                FormerWindowEdges.keptUntil(until, drawing.settings()),
                drawing.layout(),
                drawing.shards(),
                drawing.columns(),
                drawing.revises(),
                drawing.sink(),
                drawing.tables(),
                drawing.fingerprint());
    }

    /** Gives the time until which windows keep their former edges. */
    private static long readHeader(StateReader in) {
        int version = in.readInt();
        if (version > ChecksummedSections.VERSION) {
            throw new RunException("the saved state was written by a later version of Weir; use that");
        }
        return version < 2 ? EventTime.END : in.readLong();
    }

    static StateWriter newState(Options settings) {
        var out = new StateWriter();
        out.writeInt(ChecksummedSections.VERSION);
        out.writeLong(FormerWindowEdges.until(settings));
        return out;
    }

    final void summariseWarnings() {
        warnings.summarise();
    }

    @Override
    public void flush() {
        dispatches.forEach(ExchangeSender::flush);
    }

    @Override
    public final long footprint() {
        return fragment.footprint();
    }

    @Override
    public void close() {
        fragment.close();
    }
}
