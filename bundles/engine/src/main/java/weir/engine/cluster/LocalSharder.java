package weir.engine.cluster;

import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weir.api.cluster.Blueprint;
import weir.api.cluster.Division;
import weir.api.cluster.Post;
import weir.api.cluster.Reader;
import weir.api.cluster.Sharder;
import weir.api.cluster.Worker;
import weir.api.engine.Query;
import weir.api.io.Source;
import weir.api.plugin.Options;
import weir.api.problem.Warnings;
import weir.engine.plugins.Environment;
import weir.engine.plugins.Whiteboard;
import weir.engine.query.RunningQuery;
import weir.engine.stats.Census;
import weir.engine.store.HeapBudget;

/** The engine's side of a cluster, in the submitter's process and in those of the tasks. */
public final class LocalSharder implements Sharder {
    private final Function<Warnings, Environment> surroundings;

    public LocalSharder(Whiteboard whiteboard, Clock clock) {
        var heap = new HeapBudget();
        surroundings = warnings ->
                new Environment(whiteboard::snapshot, Options.NONE, clock, warnings, null, heap, Census.NOBODY);
    }

    @Override
    public Division divide(Query query, int shards) {
        if (shards < 1) {
            throw new IllegalArgumentException("a query needs at least one shard, not " + shards);
        }
        return new DividedQuery((RunningQuery) query, shards);
    }

    @Override
    public void checkSinks(List<Query> queries) {
        List<Fitness> all = queries.stream()
                .map(query -> new Fitness(((RunningQuery) query).planned()))
                .toList();
        var sources = new ArrayList<Source>();
        try {
            all.forEach(fitness -> fitness.surveySources(sources::add));
            all.forEach(Fitness::checkSink);
        } finally {
            sources.forEach(LocalSharder::closeQuietly);
        }
    }

    private static void closeQuietly(Source source) {
        try {
            source.close();
        } catch (IOException nothingWasRead) {
            // It was never opened.
        }
    }

    @Override
    public Blueprint open(byte[] blueprint) {
        Drawing drawing = Drawing.of(blueprint);
        return new Blueprint() {
            @Override
            public Reader reader(byte[] state, Post post, Runnable wake) {
                return StreamReader.open(Hosted.resumed(drawing, state), state, post, wake, surroundings);
            }

            @Override
            public Worker worker(int stage, int shard, byte @Nullable [] state, boolean committed, Post post) {
                return new ShardWorker(Hosted.resumed(drawing, state), stage, shard, post, surroundings)
                        .begin(state, committed);
            }
        };
    }
}
