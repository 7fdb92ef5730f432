package weir.engine.runtime.checkpoint;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import weir.api.engine.Query;
import weir.api.problem.RunException;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.catalog.QueryDefinition;
import weir.engine.planner.catalog.SubmittedScript;
import weir.engine.planner.stored.StoredCatalog;
import weir.engine.runtime.context.SessionQueryResources;
import weir.engine.runtime.graph.SavedQueryGraphState;
import weir.engine.runtime.query.FinishingQuery;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.subscription.SharedSources;
import weir.engine.runtime.subscription.SubscriptionRestorer;
import weir.engine.runtime.task.RunningJob;
import weir.engine.runtime.task.TaskSupervisor;

/** Makes the jobs of a checkpoint. None has been started, but a query that was being stopped gives its sink its last results. */
final class JobRestorer {
    private final Checkpoint checkpoint;
    private final SharedSources shared;
    private final TaskSupervisor supervisor;
    private final SessionQueryResources resources;

    JobRestorer(
            Checkpoint checkpoint, SharedSources shared, TaskSupervisor supervisor, SessionQueryResources resources) {
        this.resources = resources;
        this.checkpoint = checkpoint;
        this.shared = shared;
        this.supervisor = supervisor;
    }

    /** @param summarise is run at the end of each job */
    RestoredSession run(SubscriptionRestorer subscriptions, Runnable summarise) {
        var byScript = new LinkedHashMap<SubmittedScript, Map<RunningQuery, CheckpointedQuery>>();
        List<CheckpointedQuery> own = checkpoint.queries().stream()
                .filter(saved -> !saved.isFinishing())
                .toList();
        new StoredCatalog(
                        checkpoint.catalog(),
                        own.stream().map(CheckpointedQuery::storedPlan).toList())
                .scripts()
                .forEach(each -> byScript.put(each, new LinkedHashMap<>()));
        for (CheckpointedQuery saved : own) {
            RunningQuery query = queryOf(saved);
            if (saved.listed()) {
                SubmittedScript from = saved.storedPlan().queryDefinition().submittedScript();
                requireNonNull(byScript.get(from)).put(query, saved);
                checkpoint.catalog().addQuery(query.name(), from.script().name());
            } else {
                query.view().ifPresent(rows -> rows.discardAfter(query.over()));
            }
        }
        var jobs = new ArrayList<RestoredSession.RestoredScript>();
        byScript.forEach((script, queries) -> {
            var job = new RunningJob(List.copyOf(queries.keySet()), shared, supervisor, () -> {}, summarise);
            taskThreadsOf(queries).forEach(taskThread -> job.resume(taskThread, subscriptions));
            var definitions = new HashMap<String, QueryDefinition>();
            queries.forEach((query, saved) -> definitions.put(
                    Catalog.key(query.name()), saved.storedPlan().queryDefinition()));
            jobs.add(new RestoredSession.RestoredScript(script, job, definitions));
        });
        return new RestoredSession(checkpoint.catalog(), jobs);
    }

    private RunningQuery queryOf(CheckpointedQuery saved) {
        var query = new RunningQuery(saved.storedPlan().query(), resources, saved.id());
        query.restore(saved.outputs());
        switch (saved.state()) {
            case PAUSED -> query.pause();
            case STOPPED -> query.deliverAndStop();
            case ENDED -> query.restoreAs(Query.Status.of(Query.State.ENDED));
            case FAILED ->
                query.restoreAs(new Query.Status(Query.State.FAILED, saved.reason(), new RunException(saved.reason())));
            case PLANNED, RUNNING, SUSPENDED -> {}
        }
        return query;
    }

    private Collection<Map<RunningQuery, SavedQueryGraphState>> taskThreadsOf(
            Map<RunningQuery, CheckpointedQuery> queries) {
        var taskThreads = new LinkedHashMap<Long, Map<RunningQuery, SavedQueryGraphState>>();
        queries.forEach((query, saved) -> {
            if (!saved.nodes().isEmpty()) {
                Map<RunningQuery, SavedQueryGraphState> group =
                        taskThreads.computeIfAbsent(saved.taskThread(), first -> new LinkedHashMap<>());
                group.put(query, saved.nodes());
                for (CheckpointedQuery earlier : checkpoint.queries()) {
                    if (earlier.isFinishing() && earlier.taskThread() == saved.taskThread()) {
                        StoredCatalog.StoredPlan plan = earlier.storedPlan();
                        RunningQuery finishing = FinishingQuery.of(
                                        plan.query(), plan.queryDefinition(), query, earlier.id())
                                .query();
                        finishing.restore(earlier.outputs());
                        group.put(finishing, earlier.nodes());
                    }
                }
            }
        });
        return taskThreads.values();
    }
}
