package weir.engine.session;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import weir.api.engine.Job;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.runtime.context.SessionQueryResources;
import weir.engine.runtime.context.WarningLimiter;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.subscription.SharedSources;
import weir.engine.runtime.task.BoundedThreadWaiter;
import weir.engine.runtime.task.RunningJob;
import weir.engine.runtime.task.TaskSupervisor;

/** A session's jobs that are not over. */
final class ActiveJobs {
    private static final Duration CLOSING = Duration.ofSeconds(4);

    private final SharedSources shared;
    private final TaskSupervisor supervisor;
    private final SessionQueryResources resources;
    private final Set<RunningJob> open = ConcurrentHashMap.newKeySet();
    private volatile boolean refusing;

    ActiveJobs(SharedSources shared, TaskSupervisor supervisor, SessionQueryResources resources) {
        this.resources = resources;
        this.shared = shared;
        this.supervisor = supervisor;
    }

    /** @param makeWay stops the queries that it replaces */
    RunningJob create(List<PlannedQuery> planned, Runnable makeWay, WarningLimiter warnings) {
        return new RunningJob(
                planned.stream()
                        .map(query -> new RunningQuery(query, resources))
                        .toList(),
                shared,
                supervisor,
                makeWay,
                warnings::summarise);
    }

    void keep(RunningJob job) {
        open.add(job);
        var unused = job.over().whenComplete((done, failure) -> open.remove(job));
        if (refusing) {
            job.close();
        }
    }

    List<RunningQuery> queries() {
        return open.stream().flatMap(job -> job.running().stream()).toList();
    }

    /** A job that comes from now on is closed at once. */
    void refuseMore() {
        refusing = true;
    }

    void close() {
        List<RunningJob> left = List.copyOf(open);
        left.forEach(Job::close);
        BoundedThreadWaiter.await(left.stream().map(RunningJob::over).toList(), CLOSING);
    }
}
