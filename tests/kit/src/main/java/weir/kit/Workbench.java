package weir.kit;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.cluster.ClusterPlanner;
import weir.api.cluster.ClusterQuery;
import weir.api.data.Schema;
import weir.api.engine.Engine;
import weir.api.engine.Job;
import weir.api.engine.LossSummary;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.io.Endpoint;
import weir.api.operator.OperatorKind;
import weir.api.plugin.Plugin;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;
import weir.engine.LocalEngine;
import weir.engine.planner.endpoint.DeclaredSourceOrSink;
import weir.engine.planner.plugins.PluginWhiteboard;
import weir.engine.runtime.source.RuntimeConnectorEndpoint;

/** An engine with the plug-ins of every bundle on the class path, and any others. */
public final class Workbench {
    private static final Clock CLOCK = Clock.fixed(Instant.parse("2030-01-01T00:00:00Z"), ZoneOffset.UTC);

    private final List<Plugin> plugins;
    private final PluginWhiteboard whiteboard = new PluginWhiteboard();
    private final Clock clock;
    private final LocalEngine engine;

    private Workbench(List<Plugin> plugins, Clock clock) {
        this.clock = clock;
        this.plugins = plugins;

        plugins.forEach(plugin -> whiteboard.add(plugin, plugin, "workbench", 0));
        engine = new LocalEngine(whiteboard, clock);
    }

    public static Workbench ofClassPath() {
        return new Workbench(ClassPathPluginLoader.plugins(), CLOCK);
    }

    /** The same with further plug-ins, which win over those of the same name. */
    public Workbench with(Plugin... more) {
        return new Workbench(Stream.concat(Stream.of(more), plugins.stream()).toList(), clock);
    }

    /** The same with each kind of operator wrapped. */
    public Workbench wrapping(UnaryOperator<OperatorKind> wrapper) {
        return new Workbench(
                plugins.stream()
                        .map(plugin -> plugin instanceof OperatorKind kind ? wrapper.apply(kind) : plugin)
                        .toList(),
                clock);
    }

    /** The same with a clock in the place of the one that stands still. */
    public Workbench at(Clock other) {
        return new Workbench(plugins, other);
    }

    /** Adds a plug-in under the running queries, as a bundle that starts would. */
    public void install(Plugin plugin, String bundle, int ranking) {
        whiteboard.add(plugin, plugin, bundle, ranking);
    }

    public void uninstall(Plugin plugin) {
        whiteboard.remove(plugin);
    }

    /** A transport is first given an endpoint that only checks options. This makes one of it that can connect, for a test to drive. */
    public static Endpoint connectable(Endpoint declared) {
        return RuntimeConnectorEndpoint.standalone((DeclaredSourceOrSink) declared);
    }

    public Engine engine() {
        return engine;
    }

    /**
     * Runs a script to its end.
     *
     * @throws ScriptException if it is wrong
     * @throws RunException if a query fails
     */
    public Outcome run(Script script, Map<String, String> settings) {
        return run(session -> session.prepare(script), settings);
    }

    /** The same for any job that is prepared in a new session, such as a watch. */
    public Outcome run(Function<Session, Job> work, Map<String, String> settings) {
        return run(work, settings, (job, last) -> {
            job.start();
            job.await();
            return job.intakes();
        });
    }

    /**
     * Runs a script's last query divided as for a cluster, with its tasks on one thread. That tests what operators declare of their
     * {@link weir.api.operator.Sharding}.
     */
    public Outcome runDivided(Script script, Map<String, String> settings, int shards, long seed) {
        return run(
                session -> session.prepare(script),
                settings,
                (job, last) -> new SimulatedCluster(
                                engine.planner(), engine.planner().divide(last, shards), shards, seed)
                        .run(List.of(), Map.of()));
    }

    /** As {@link #runDivided}, but it is stopped once it has read some rows. */
    public SimulatedSavepoint stopDivided(Script script, Map<String, String> settings, int shards, long rows) {
        var stopped = new ArrayList<SimulatedSavepoint>();
        Outcome outcome = run(session -> session.prepare(script), settings, (job, last) -> {
            stopped.add(new SimulatedCluster(engine.planner(), engine.planner().divide(last, shards), shards, rows)
                    .stopAfter(rows));
            return List.of();
        });
        SimulatedSavepoint saved = stopped.get(0);
        return new SimulatedSavepoint(saved.plan(), shards, saved.readers(), saved.shardStates(), outcome.rows());
    }

    /**
     * Finishes a query that this or another workbench has stopped.
     *
     * @throws RunException if the state does not fit
     */
    public Outcome resumeDivided(Script script, Map<String, String> settings, SimulatedSavepoint saved, long seed) {
        ClusterPlanner planner = engine.planner();
        return run(session -> session.prepare(script), settings, (job, last) -> {
            ClusterQuery resumed = planner.resume(List.of(planner.divide(last, saved.shards())), List.of(saved.plan()))
                    .get(0);
            return new SimulatedCluster(planner, resumed, saved.shards(), seed)
                    .run(saved.readers(), saved.shardStates());
        });
    }

    private interface Driver {
        /** Gives what the inputs took in. */
        List<Job.Intake> run(Job job, Query last) throws InterruptedException;
    }

    private Outcome run(Function<Session, Job> work, Map<String, String> settings, Driver driver) {
        var warnings = new CopyOnWriteArrayList<String>();
        try (Session session = engine.open(settings, warnings::add)) {
            Job job = work.apply(session);
            if (job.queries().isEmpty()) {
                return new Outcome(Schema.EMPTY, List.of(), List.of(), "", warnings, List.of());
            }
            Query query = job.queries().get(job.queries().size() - 1);
            var rows = new ArrayList<List<@Nullable Object>>();
            var times = new ArrayList<Long>();
            var csv = new ByteArrayOutputStream();
            query.subscribe(batch -> IntStream.range(0, batch.size()).forEach(row -> {
                rows.add(batch.row(row));
                times.add(batch.times()[row]);
            }));
            query.print("csv", Map.of(), csv);
            List<Job.Intake> intakes = driver.run(job, query);
            for (Query each : job.queries()) {
                RunException failure = each.status().failure();
                if (failure != null) {
                    throw failure;
                }
            }
            return new Outcome(
                    query.schema(),
                    rows,
                    times,
                    csv.toString(StandardCharsets.UTF_8),
                    warnings,
                    LossSummary.of(intakes));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("the run was interrupted", interrupted);
        }
    }

    public String explain(Script script, Map<String, String> settings) {
        try (Session session = engine.open(settings, warning -> {})) {
            return session.prepare(script).explain();
        }
    }

    /** The plan of a script's last query on a cluster. */
    public String explainDivided(Script script, int shards) {
        try (Session session = engine.open(Map.of(), warning -> {})) {
            List<Query> queries = session.prepare(script).queries();
            return engine.planner()
                    .divide(queries.get(queries.size() - 1), shards)
                    .explain();
        }
    }
}
