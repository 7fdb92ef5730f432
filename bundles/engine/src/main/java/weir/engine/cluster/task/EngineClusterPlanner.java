package weir.engine.cluster.task;

import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.cluster.ClusterPlanner;
import weir.api.cluster.ClusterQuery;
import weir.api.cluster.MessageChannel;
import weir.api.cluster.ReaderTask;
import weir.api.cluster.StageTask;
import weir.api.cluster.TaskFactory;
import weir.api.engine.Query;
import weir.api.io.Source;
import weir.api.plugin.Options;
import weir.api.problem.Warnings;
import weir.engine.planner.plugins.PluginWhiteboard;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.runtime.compatibility.StateCompatibility;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.context.SessionQueryResources;
import weir.engine.runtime.query.RunningQuery;

/** The engine's side of a cluster, in the submitter's process and in those of the tasks. */
public final class EngineClusterPlanner implements ClusterPlanner {
    private final Function<Warnings, RuntimeEnvironment> surroundings;

    public EngineClusterPlanner(PluginWhiteboard whiteboard, Clock clock) {
        var resources = SessionQueryResources.ofNoSession();
        surroundings = warnings -> new RuntimeEnvironment(
                new QueryPlanningEnvironment(
                        whiteboard::snapshot, Options.NONE, clock, warnings, QueryPlanningEnvironment.Mode.DURABLE),
                resources);
    }

    @Override
    public ClusterQuery divide(Query query, int shards) {
        if (shards < 1) {
            throw new IllegalArgumentException("a query needs at least one shard, not " + shards);
        }
        var running = (RunningQuery) query;
        var cluster = new ClusterCompatibility(running);
        cluster.check();
        return new DistributedQuery(running, ClusterQueryLayout.of(running.planned(), cluster, shards));
    }

    @Override
    public List<ClusterQuery> resume(List<ClusterQuery> queries, List<String> savedPlans) {
        if (queries.size() != savedPlans.size()) {
            throw StateCompatibility.otherQueries();
        }
        return IntStream.range(0, queries.size())
                .mapToObj(position ->
                        ((DistributedQuery) queries.get(position)).resumed(position, savedPlans.get(position)))
                .toList();
    }

    @Override
    public void checkSinks(List<Query> queries) {
        List<ClusterCompatibility> all = queries.stream()
                .map(query -> new ClusterCompatibility((RunningQuery) query))
                .toList();
        var sources = new ArrayList<Source>();
        try {
            all.forEach(compatibility -> compatibility.surveySources(sources::add));
            all.forEach(ClusterCompatibility::checkSink);
        } finally {
            sources.forEach(EngineClusterPlanner::closeQuietly);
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
    public TaskFactory open(byte[] blueprint) {
        SerializedJobPlan plan = SerializedJobPlan.of(blueprint);
        return new TaskFactory() {
            @Override
            public ReaderTask reader(byte[] state, MessageChannel channel, Runnable wake) {
                return StreamReaderTask.open(plan, state, channel, wake, surroundings);
            }

            @Override
            public StageTask worker(
                    int stage, int shard, byte @Nullable [] state, boolean committed, MessageChannel channel) {
                return new ShardStageTask(plan, stage, shard, channel, surroundings).begin(state, committed);
            }
        };
    }
}
