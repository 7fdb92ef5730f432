package weir.engine.cluster.task;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import weir.api.algebra.Scan;
import weir.api.cluster.ClusterTask;
import weir.api.cluster.MessageChannel;
import weir.api.data.Batch;
import weir.api.operator.Losses;
import weir.api.operator.Output;
import weir.api.plan.Plan;
import weir.api.problem.RunException;
import weir.api.problem.Warnings;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.cluster.layout.ClusterPlacedPlan;
import weir.engine.cluster.layout.ClusterStepLocation;
import weir.engine.cluster.layout.ExchangeStep;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.runtime.compatibility.StateCompatibility;
import weir.engine.runtime.context.ClusterTaskAssignment;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.context.WarningLimiter;
import weir.engine.runtime.graph.ExchangeInputNode;
import weir.engine.runtime.graph.GraphNode;
import weir.engine.runtime.graph.OperatorGraph;
import weir.engine.runtime.graph.SavedQueryGraphState;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.batch.IntakeBatchCodec;
import weir.engine.runtime.migration.V1ClusterTaskStateReader;
import weir.engine.runtime.query.FailureKeepingNodeOwner;
import weir.engine.runtime.store.ChecksummedSections;

/** What readers and shards have in common: the graph of the steps that run in one task, and the exchanges that its rows leave by. */
abstract class ClusterGraphTask implements ClusterTask {
    /** The way back to a submitter is a remote call, which is narrower than that between tasks. */
    private static final int LARGEST_FOR_SUBMITTER = 1 << 20;

    final SerializedJobPlan plan;

    final OperatorGraph graph = new OperatorGraph(node -> checkStateSize());
    final FailureKeepingNodeOwner status;
    final RuntimeEnvironment environment;
    final List<Plan> exchanges;
    final MessageChannel channel;
    private final List<Plan> steps;
    private final Map<Plan, GraphNode> nodes;
    private final List<ExchangeSender> senders = new ArrayList<>();
    private final WarningLimiter warnings;

    ClusterGraphTask(
            SerializedJobPlan plan,
            Predicate<ClusterStepLocation> here,
            ClusterTaskAssignment assignment,
            MessageChannel channel,
            Function<Warnings, RuntimeEnvironment> surroundings) {
        this.plan = plan;

        this.channel = channel;
        ClusterPlacedPlan layout = plan.layout();
        warnings = new WarningLimiter(message -> tellSubmitter(channel, new ExchangeMessage.WarningMessage(message)));
        RuntimeEnvironment base = surroundings.apply(warnings);
        environment = base.over(base.with(plan.settings())).at(assignment);
        exchanges = layout.exchanges();
        steps = layout.stepsAt(here);
        status = new FailureKeepingNodeOwner(plan.query(), steps);
        nodes = graph.add(steps, step -> exchanges.contains(step) || isTable(step), environment, status);
        for (int number = 0; number < exchanges.size(); number++) {
            ExchangeStep exchange = ExchangeStep.of(exchanges.get(number));
            ClusterStepLocation location = layout.siteOf(exchange.input());
            if (here.test(location)) {
                var source = nodeOf(exchange.input());
                var sender = new ExchangeSender(
                        number,
                        exchange,
                        source,
                        location.divided() ? assignment : new ClusterTaskAssignment(0, 1, null),
                        plan.shards(),
                        channel);
                source.addReader(sender);
                senders.add(sender);
            }
        }
    }

    static void tellSubmitter(MessageChannel channel, ExchangeMessage exchangeMessage) {
        channel.send(MessageChannel.SUBMITTER, 0, exchangeMessage.toBytes());
    }

    /** Whether the plan's last step is among its own. */
    final boolean hasResults() {
        return steps.contains(plan.layout().plan());
    }

    final void giveResults(Consumer<Batch> taker) {
        int width = plan.columns().size();
        nodeOf(plan.layout().plan()).addReader(new Output() {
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
        byte[] bytes = new ExchangeMessage.RowsMessage(ExchangeMessage.RESULTS, rows).toBytes();
        if (bytes.length <= LARGEST_FOR_SUBMITTER || rows.size() == 1) {
            channel.send(MessageChannel.SUBMITTER, 0, bytes);
        } else {
            sendResults(rows.slice(0, rows.size() / 2));
            sendResults(rows.slice(rows.size() / 2, rows.size()));
        }
    }

    private GraphNode nodeOf(Plan step) {
        return requireNonNull(nodes.get(step));
    }

    /** Opens its graph, and gives that each table that its state does not hold yet. */
    final void open(Runnable wake) {
        graph.open(wake);
        String obstacle = graph.swapPlugins();
        if (!obstacle.isEmpty()) {
            status.fail(new RunException(obstacle));
        }
        status.throwIfFailed();
        for (Plan step : steps) {
            if (isTable(step) && nodeOf(step).watermark() != EventTime.END) {
                give(step, inputNode -> giveTable(Scan.of(step).name(), inputNode));
            }
        }
        advance();
    }

    /** Gives the graph rows, losses or a watermark of a step that runs elsewhere. */
    final void give(Plan step, Consumer<ExchangeInputNode> news) {
        try {
            news.accept((ExchangeInputNode) nodeOf(step));
        } catch (CancellationException afterFailure) {
            status.throwIfFailed();
            throw afterFailure;
        }
        status.throwIfFailed();
    }

    final void advance() {
        graph.advance();
        status.throwIfFailed();
    }

    private void checkStateSize() {
        if (graph.footprint() > environment.settings().size(EngineSettings.MAX_STATE)) {
            status.fail(new RunException("the state of one shard of " + plan.query() + " has passed max_state ("
                    + environment.settings().text(EngineSettings.MAX_STATE)
                    + "); use more shards, a smaller window or fewer keys"));
        }
    }

    private void giveTable(String table, ExchangeInputNode inputNode) {
        for (byte[] bytes : requireNonNull(plan.tables().get(table))) {
            IntakeBatch inputBatch = IntakeBatchCodec.read(ChecksummedSections.reader(bytes));
            if (!inputBatch.losses().isEmpty()) {
                inputNode.lose(new Losses(
                        table,
                        inputBatch.losses().stream()
                                .map(IntakeBatch.PositionedLoss::loss)
                                .toList()));
            }
            inputNode.emit(inputBatch.rows());
        }
        inputNode.hear(0, 1, EventTime.END, true);
    }

    private static boolean isTable(Plan step) {
        return step.is(Scan.KIND) && Scan.of(step).table();
    }

    final void saveSteps(StateWriter out) {

        SavedQueryGraphState.of(nodes.values(), plan.layout().stepIds()).write(out);
        status.throwIfFailed();
    }

    final void restoreSteps(StateReader in, byte[] state) {

        SavedQueryGraphState saved = V1ClusterTaskStateReader.is(state)
                ? V1ClusterTaskStateReader.readSteps(in, plan.layout().plan(), steps)
                : SavedQueryGraphState.read(in);
        saved.requireSteps(plan.query(), steps, plan.layout().stepIds());
        saved.restoreInto(nodes.values(), plan.layout().stepIds());
    }

    /** Refuses state that a later Weir has written. */
    static StateReader readerOf(byte[] state) {
        StateReader in = ChecksummedSections.reader(state);
        StateCompatibility.requireKnownFormat(in.readInt());
        return in;
    }

    static StateWriter newState() {
        var out = new StateWriter();
        out.writeInt(ChecksummedSections.VERSION);
        return out;
    }

    final void summariseWarnings() {
        warnings.summarise();
    }

    @Override
    public void flush() {
        senders.forEach(ExchangeSender::flush);
    }

    @Override
    public final long footprint() {
        return graph.footprint();
    }

    @Override
    public void close() {
        graph.close();
    }
}
