package weir.engine.cluster.task;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.cluster.MessageChannel;
import weir.api.cluster.StageTask;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.problem.Warnings;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.runtime.context.ClusterTaskAssignment;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.output.ClusterSinkWriter;

/** One shard's part of a stage. Shard 0 also has the stage's steps that run as one task. */
final class ShardStageTask extends ClusterGraphTask implements StageTask {
    private final @Nullable ClusterSinkWriter sink;
    private Runnable commit = () -> {};
    private boolean finished;
    private long rows;

    ShardStageTask(
            SerializedJobPlan plan,
            int stage,
            int shard,
            MessageChannel channel,
            Function<Warnings, RuntimeEnvironment> surroundings) {
        super(
                plan,
                location -> location.stage() == stage && (location.divided() || shard == 0),
                new ClusterTaskAssignment(shard, plan.shards(), null),
                channel,
                surroundings);
        SinkDefinition definition = plan.sink();
        sink = definition == null || !hasResults() ? null : sinkFor(definition);
        if (sink != null) {
            giveResults(sink::write);
        } else if (hasResults()) {
            giveResultsToSubmitter();
        }
    }

    private ClusterSinkWriter sinkFor(SinkDefinition definition) {
        Plan result = Plan.making("result", Parameters.NONE, List.of(), plan.columns());
        return new ClusterSinkWriter(
                new PlannedQuery(
                        plan.query(), true, result, result, List.of(), plan.revises(), definition, environment),
                environment,
                definition,
                plan.layout().plan().steps().stream()
                        .anyMatch(step -> step.is(Scan.KIND) && !Scan.of(step).finite()),
                plan.layout().siteOf(plan.layout().plan()).divided());
    }

    /** Closes itself if it cannot. */
    StageTask begin(byte @Nullable [] state, boolean committed) {
        try {
            if (state != null) {
                StateReader in = readerOf(state);
                restoreSteps(in, state);
                if (sink != null) {
                    sink.restore(in, committed);
                }
            }
            if (sink != null) {
                sink.open();
            }
            open(() -> {});
            return this;
        } catch (RuntimeException failure) {
            close();
            throw failure;
        }
    }

    @Override
    public void receive(byte[] bytes) {
        ExchangeMessage exchangeMessage = ExchangeMessage.of(bytes);
        if (exchangeMessage instanceof ExchangeMessage.RowsMessage given) {
            rows += given.rows().size();
            give(exchanges.get(given.exchange()), inputNode -> inputNode.emit(given.rows()));
        } else if (exchangeMessage instanceof ExchangeMessage.LossesMessage lossesMessage) {
            give(exchanges.get(lossesMessage.exchange()), inputNode -> inputNode.lose(lossesMessage.losses()));
        } else if (exchangeMessage instanceof ExchangeMessage.WatermarkMessage watermarkMessage) {
            give(
                    exchanges.get(watermarkMessage.exchange()),
                    inputNode -> inputNode.hear(
                            watermarkMessage.sender(),
                            watermarkMessage.senders(),
                            watermarkMessage.watermark(),
                            watermarkMessage.caughtUp()));
            advance();
        }
    }

    @Override
    public byte[] save() {
        StateWriter out = newState();
        saveSteps(out);
        if (sink != null) {
            ClusterSinkWriter own = sink;
            Runnable release = own.save(out);
            boolean isLast = finished;
            commit = () -> {
                release.run();
                if (isLast) {
                    own.finish();
                }
            };
        }
        return out.toBytes();
    }

    @Override
    public Runnable commit() {
        return commit;
    }

    @Override
    public void finish() {
        finished = true;
        flush();

        summariseWarnings();
    }

    @Override
    public long rows() {
        return rows;
    }

    @Override
    public void close() {
        super.close();
        if (sink != null) {
            sink.close();
        }
    }
}
