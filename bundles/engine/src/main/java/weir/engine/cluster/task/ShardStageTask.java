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
import weir.engine.runtime.source.SinkDefinition;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plugins.TaskAssignment;
import weir.engine.planner.plugins.QueryEnvironment;
import weir.engine.runtime.query.ClusterSinkWriter;

/** One shard's part of a stage. Shard 0 also has the stage's steps that run as one task. */
final class ShardStageTask extends FragmentRunner implements StageTask {
    private final @Nullable ClusterSinkWriter sink;
    private Runnable commit = () -> {};
    private boolean finished;
    private long rows;

    ShardStageTask(SerializedJobPlan drawing, int stage, int shard, MessageChannel post, Function<Warnings, QueryEnvironment> surroundings) {
        super(
                drawing,
                site -> site.stage() == stage && (site.divided() || shard == 0),
                new TaskAssignment(shard, drawing.shards(), null),
                post,
                surroundings);
        SinkDefinition definition = drawing.sink();
        sink = definition == null || !hasResults() ? null : sinkFor(definition);
        if (sink != null) {
            giveResults(sink::write);
        } else if (hasResults()) {
            giveResultsToSubmitter();
        }
    }

    private ClusterSinkWriter sinkFor(SinkDefinition definition) {
        Plan result = Plan.making("result", Parameters.NONE, List.of(), drawing.columns());
        return new ClusterSinkWriter(
                new PlannedQuery(drawing.query(), true, result, List.of(), drawing.revises(), definition, environment),
                definition,
                drawing.layout().plan().steps().stream()
                        .anyMatch(step -> step.is(Scan.KIND) && !Scan.of(step).finite()),
                drawing.layout().siteOf(drawing.layout().plan()).divided());
    }

    /** Closes itself if it cannot. */
    StageTask begin(byte @Nullable [] state, boolean committed) {
        try {
            if (state != null) {
                StateReader in = readerOf(state);
                restoreFragment(in);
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
        ExchangeMessage parcel = ExchangeMessage.of(bytes);
        if (parcel instanceof ExchangeMessage.Rows given) {
            rows += given.rows().size();
            fragment.give(exchanges.get(given.exchange()), inflow -> inflow.emit(given.rows()));
        } else if (parcel instanceof ExchangeMessage.Lost lost) {
            fragment.give(exchanges.get(lost.exchange()), inflow -> inflow.lose(lost.losses()));
        } else if (parcel instanceof ExchangeMessage.Progress progress) {
            fragment.give(
                    exchanges.get(progress.exchange()),
                    inflow -> inflow.hear(
                            progress.sender(), progress.senders(), progress.watermark(), progress.caughtUp()));
            fragment.advance();
        }
    }

    @Override
    public byte[] save() {
        StateWriter out = newState(drawing.settings());
        saveFragment(out);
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
