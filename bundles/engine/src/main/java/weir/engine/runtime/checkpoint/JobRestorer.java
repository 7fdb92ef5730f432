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
import weir.engine.runtime.graph.SavedNode;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.task.RunningJob;
import weir.engine.runtime.task.TaskSupervisor;
import weir.engine.runtime.subscription.SubscriptionRestorer;
import weir.engine.runtime.subscription.SharedSources;

/** Makes the jobs of a checkpoint. None has been started, but a query that was being stopped gives its sink its last results. */
final class JobRestorer {
    private final Checkpoint checkpoint;
    private final SharedSources shared;
    private final TaskSupervisor supervisor;

    JobRestorer(Checkpoint checkpoint, SharedSources shared, TaskSupervisor supervisor) {
        this.checkpoint = checkpoint;
        this.shared = shared;
        this.supervisor = supervisor;
    }

    /** @param summarise is run at the end of each job */
    RestoredSession run(SubscriptionRestorer taps, Runnable summarise) {
        var bySubmission = new LinkedHashMap<SubmittedScript, Map<RunningQuery, SavedQuery>>();
        checkpoint.storedCatalog().submissions().forEach(each -> bySubmission.put(each, new LinkedHashMap<>()));
        for (SavedQuery saved : checkpoint.queries()) {
            RunningQuery query = queryOf(saved);
            if (saved.listed()) {
                SubmittedScript from = saved.planned().recipe().submission();
                requireNonNull(bySubmission.get(from)).put(query, saved);
                checkpoint.catalog().addQuery(query.name(), from.script().name());
            }
        }
        var jobs = new ArrayList<RestoredSession.Submitted>();
        bySubmission.forEach((submission, queries) -> {
            var job = new RunningJob(List.copyOf(queries.keySet()), shared, supervisor, () -> {}, summarise);
            lanesOf(queries).forEach(lane -> job.resume(lane, taps));
            var recipes = new HashMap<String, QueryDefinition>();
            queries.forEach((query, saved) ->
                    recipes.put(Catalog.key(query.name()), saved.planned().recipe()));
            jobs.add(new RestoredSession.Submitted(submission, job, recipes));
        });
        return new RestoredSession(checkpoint.catalog(), jobs);
    }

    private RunningQuery queryOf(SavedQuery saved) {
        var query = new RunningQuery(saved.planned().query(), saved.id());
        query.restore(saved.outlets());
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

    private static Collection<Map<RunningQuery, List<SavedNode>>> lanesOf(Map<RunningQuery, SavedQuery> queries) {
        var lanes = new LinkedHashMap<Long, Map<RunningQuery, List<SavedNode>>>();
        queries.forEach((query, saved) -> {
            if (!saved.nodes().isEmpty()) {
                lanes.computeIfAbsent(saved.lane(), first -> new LinkedHashMap<>())
                        .put(query, saved.nodes());
            }
        });
        return lanes.values();
    }
}
