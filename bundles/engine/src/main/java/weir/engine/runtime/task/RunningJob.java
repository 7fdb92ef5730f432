package weir.engine.runtime.task;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.io.Inlet;
import weir.api.time.EventTime;
import weir.engine.planner.catalog.QueryDefinition;
import weir.engine.planner.plan.PlanPrinter;
import weir.engine.runtime.graph.SavedQueryGraphState;
import weir.engine.runtime.graph.SourceNode;
import weir.engine.runtime.graph.TaskThreadQueries;
import weir.engine.runtime.query.FinishingQuery;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.subscription.SharedSources;
import weir.engine.runtime.subscription.SubscriptionRestorer;

/** A script's queries, and the task threads that run them. */
public final class RunningJob implements Job {
    private final List<RunningQuery> queries;
    private final SharedSources shared;
    private final TaskSupervisor supervisor;
    private final Runnable makeWay;
    private volatile Consumer<Query> onStart = query -> {};
    private final CompletableFuture<Boolean> taskThreadsOver = new CompletableFuture<>();
    private final CompletableFuture<Void> over;
    private final Map<RunningQuery, TaskThread> taskThreadOf = new ConcurrentHashMap<>();
    private final List<TaskThread> taskThreads = new CopyOnWriteArrayList<>();
    private volatile boolean started;

    /**
     * @param makeWay stops the queries that these replace. It is run once these have their places at the live streams, so that no row
     *     falls between, and may be run again
     * @param summarise is run when no query can warn any more
     */
    public RunningJob(
            List<RunningQuery> queries,
            SharedSources shared,
            TaskSupervisor supervisor,
            Runnable makeWay,
            Runnable summarise) {
        this.shared = shared;
        this.supervisor = supervisor;
        this.makeWay = makeWay;
        this.queries = queries;
        queries.forEach(query -> query.whenAsked(() -> wake(query)));
        over = taskThreadsOver.thenRun(summarise);
        if (queries.stream().noneMatch(RunningQuery::isWanted)) {
            taskThreadsOver.complete(true);
        }
    }

    /** @param action is told of each query that has its place at the live streams, before it reads a row */
    public void whenStarted(Consumer<Query> action) {
        onStart = action;
    }

    /** Has some of its queries, which shared a thread, go on from a checkpoint once it is started. */
    public void resume(Map<RunningQuery, SavedQueryGraphState> saved, SubscriptionRestorer subscriptions) {
        add(List.copyOf(saved.keySet()), new TaskThreadQueries(saved, subscriptions));
    }

    /** Has the live streams that its queries read under other definitions take in no more. All their readers are being replaced. */
    public void makeWayAtStreams() {
        for (RunningQuery query : queries) {
            query.planned().scans().stream()
                    .filter(scan -> !scan.finite())
                    .forEach(scan -> shared.makeWayFor(scan, query.environment()));
        }
    }

    /**
     * Has one of its queries take over from a query of another job, as {@link QueryReplacement} does. From now on its input waits, and
     * checkpoints hold that.
     */
    public void takeOver(
            RunningQuery query,
            RunningJob other,
            RunningQuery earlier,
            QueryDefinition definition,
            boolean sameDestination) {
        if (!QueryThreadAssignment.mayBeAlone(query) || taskThreadOf.containsKey(query)) {
            return;
        }
        var graph = new TaskThreadQueries(List.of(query), shared);
        Consumer<@Nullable TaskThreadQueries> replace =
                old -> new QueryReplacement(query, graph, earlier, definition, old, shared).carryOut(sameDestination);
        if (other.taskThreadOf(earlier)
                .filter(thread -> !thread.over.isDone() && thread.whileAtRest(replace))
                .isEmpty()) {
            replace.accept(null);
        }
        add(
                Stream.concat(Stream.of(query), query.finishing().stream().map(FinishingQuery::query))
                        .toList(),
                graph);
    }

    public Optional<TaskThread> taskThreadOf(RunningQuery query) {
        return Optional.ofNullable(taskThreadOf.get(query));
    }

    private void add(List<RunningQuery> group, TaskThreadQueries graph) {
        var taskThread = new TaskThread(group, graph, shared, supervisor.scheduler());
        taskThreads.add(taskThread);
        group.forEach(query -> taskThreadOf.put(query, taskThread));
    }

    /** It completes when all its sources and sinks are closed. */
    public CompletableFuture<Void> over() {
        return over;
    }

    public List<RunningQuery> running() {
        return queries;
    }

    /** Runs a task on a query's thread, between two batches. With no thread, it is not run. */
    public CompletableFuture<Object> ask(RunningQuery query, Consumer<TaskThreadQueries> task) {
        TaskThread taskThread = taskThreadOf.get(query);
        return taskThread == null || !started
                ? CompletableFuture.completedFuture(false)
                : taskThread.ask(() -> task.accept(taskThread.graph));
    }

    @Override
    public List<Query> queries() {
        return List.copyOf(queries);
    }

    @Override
    public String explain() {
        return PlanPrinter.of(queries.stream().map(RunningQuery::planned).toList());
    }

    @Override
    public synchronized void start() {
        if (started || over.isDone()) {
            return;
        }
        started = true;
        List<RunningQuery> begun = queries.stream().filter(RunningQuery::begin).toList();
        QueryThreadAssignment.of(begun.stream()
                        .filter(query -> !taskThreadOf.containsKey(query))
                        .toList())
                .forEach(group -> {
                    var graph = new TaskThreadQueries(group, shared);
                    if (group.get(0).keepsView() && QueryThreadAssignment.mayBeAlone(group.get(0))) {
                        FirstVersionStart.refill(group.get(0), graph, EventTime.BEGINNING);
                    } else {
                        FirstVersionStart.prepare(group, graph);
                    }
                    add(group, graph);
                });
        makeWay.run();
        begun.forEach(onStart);
        for (TaskThread taskThread : taskThreads) {
            supervisor.add(taskThread);
            taskThread.start();
        }
        var unused = CompletableFuture.allOf(
                        taskThreads.stream().map(taskThread -> taskThread.over).toArray(CompletableFuture<?>[]::new))
                .thenRun(() -> taskThreadsOver.complete(true));
        queries.stream().limit(1).forEach(query -> query.environment().awaitCheckpoint());
    }

    @Override
    public void await() throws InterruptedException {
        try {
            over.get();
        } catch (ExecutionException failure) {
            throw new IllegalStateException("the warnings could not be summed up", failure);
        }
    }

    @Override
    public Inlet inlet(String stream) {
        return sourceNodes()
                .filter(sourceNode -> sourceNode.scan().name().equalsIgnoreCase(stream))
                .flatMap(sourceNode -> sourceNode.inlet().stream())
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "no started query of this job reads a push stream called '" + stream + "'"));
    }

    @Override
    public List<Job.Intake> intakes() {
        var seen = new HashSet<Scan>();
        return sourceNodes()
                .filter(sourceNode -> seen.add(sourceNode.scan().asDeclared()))
                .map(SourceNode::report)
                .map(intake -> queries.get(0).environment().secrets().hide(intake))
                .toList();
    }

    @Override
    public void close() {
        queries.forEach(Query::stop);
        makeWay.run();
    }

    private Stream<SourceNode> sourceNodes() {
        return taskThreads.stream().flatMap(taskThread -> taskThread.graph.sourceNodes().stream());
    }

    private void wake(RunningQuery asked) {
        TaskThread taskThread = taskThreadOf.get(asked);
        if (taskThread != null && started) {
            taskThread.wake();
        } else if (!started && queries.stream().noneMatch(RunningQuery::isWanted)) {
            taskThreads.forEach(TaskThread::discard);
            taskThreadsOver.complete(true);
        }
    }
}
