package weir.engine.cluster;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.cluster.Post;
import weir.api.cluster.Worker;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.problem.Warnings;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.io.SinkDefinition;
import weir.engine.plan.PlannedQuery;
import weir.engine.plugins.Berth;
import weir.engine.plugins.Environment;
import weir.engine.query.ShardSink;

/** One shard's part of a stage. Shard 0 also has the stage's steps that run as one task. */
final class ShardWorker extends Hosted implements Worker {
    private final @Nullable ShardSink sink;
    private Runnable commit = () -> {};
    private boolean finished;
    private long rows;

    ShardWorker(Drawing drawing, int stage, int shard, Post post, Function<Warnings, Environment> surroundings) {
        super(
                drawing,
                site -> site.stage() == stage && (site.divided() || shard == 0),
                new Berth(shard, drawing.shards(), null),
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

    private ShardSink sinkFor(SinkDefinition definition) {
        Plan result = Plan.making("result", Parameters.NONE, List.of(), drawing.columns());
        return new ShardSink(
                new PlannedQuery(drawing.query(), true, result, List.of(), drawing.revises(), definition, environment),
                definition,
                drawing.layout().plan().steps().stream()
                        .anyMatch(step -> step.is(Scan.KIND) && !Scan.of(step).finite()),
                drawing.layout().siteOf(drawing.layout().plan()).divided());
    }

    /** Closes itself if it cannot. */
    Worker begin(byte @Nullable [] state, boolean committed) {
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
        Parcel parcel = Parcel.of(bytes);
        if (parcel instanceof Parcel.Rows given) {
            rows += given.rows().size();
            fragment.give(exchanges.get(given.exchange()), inflow -> inflow.emit(given.rows()));
        } else if (parcel instanceof Parcel.Lost lost) {
            fragment.give(exchanges.get(lost.exchange()), inflow -> inflow.lose(lost.losses()));
        } else if (parcel instanceof Parcel.Progress progress) {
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
            ShardSink own = sink;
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
