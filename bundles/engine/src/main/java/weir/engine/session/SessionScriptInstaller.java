package weir.engine.session;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import weir.api.engine.Job;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.problem.Warnings;
import weir.api.syntax.Name;
import weir.api.syntax.Script;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.catalog.QueryDefinition;
import weir.engine.planner.catalog.SubmittedScript;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plan.QueryDeclarations;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.script.BoundScript;
import weir.engine.planner.script.CompletenessWatchBinder;
import weir.engine.planner.script.QueryReplanner;
import weir.engine.planner.script.ScriptBinder;
import weir.engine.planner.script.SinkRebinder;
import weir.engine.planner.view.MaterializedViewBinder;
import weir.engine.runtime.checkpoint.RestoredSession;
import weir.engine.runtime.checkpoint.SessionQueriesAndCatalog;
import weir.engine.runtime.context.SessionQueryResources;
import weir.engine.runtime.context.WarningLimiter;
import weir.engine.runtime.history.KeptHistories;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.subscription.SharedSources;
import weir.engine.runtime.task.RunningJob;

/** Lets scripts into a session, one at a time: each changes the catalog and the registry of queries together, or neither. */
final class SessionScriptInstaller {
    private final QueryRegistry registry;
    private final ActiveJobs jobs;
    private final SharedSources shared;
    private final SessionObservers observers;
    private final Function<Warnings, QueryPlanningEnvironment> environments;
    private final SessionQueryResources resources;
    /** The scripts of the checkpoint that have not been deployed again since. */
    private final Set<SubmittedScript> undeployed = new HashSet<>();

    private volatile Catalog catalog;

    SessionScriptInstaller(
            Options defaults,
            QueryRegistry registry,
            ActiveJobs jobs,
            SharedSources shared,
            SessionObservers observers,
            Function<Warnings, QueryPlanningEnvironment> environments,
            SessionQueryResources resources) {
        this.resources = resources;
        this.registry = registry;
        this.jobs = jobs;
        this.shared = shared;
        this.observers = observers;
        this.environments = environments;
        catalog = new Catalog(defaults);
    }

    Catalog catalog() {
        return catalog;
    }

    synchronized SessionQueriesAndCatalog contents() {
        return new SessionQueriesAndCatalog(catalog, registry.inventory());
    }

    void restore(RestoredSession found) {
        catalog = found.catalog();
        for (var script : found.scripts()) {
            enter(script.job(), script.definitions());
            undeployed.add(script.submittedScript());
        }
    }

    /** @param isolated whether its SETs end with it, as those of a deployed script do */
    synchronized Job prepare(SubmittedScript submittedScript, boolean isolated) {
        var folded = new WarningLimiter(observers::warn);
        Catalog changed = catalog.copy();
        Catalog before = catalog;
        Job job =
                accept(submittedScript, binder(submittedScript, changed, folded).bind(isolated), changed, folded);
        KeptHistories histories = resources.histories();
        if (histories != null) {
            before.names("stream"::equals).stream()
                    .filter(name -> changed.find(name).isEmpty())
                    .forEach(histories::stopKeeping);
        }
        return job;
    }

    /** Empty if the checkpoint has the script with all that was done to it since, such as a query that was dropped. */
    synchronized Optional<Job> deploy(SubmittedScript given) {
        SubmittedScript submittedScript =
                given.asKnown(Stream.concat(undeployed.stream(), catalog.deployed().stream()));
        boolean unchanged = undeployed.contains(submittedScript);
        if (unchanged && !registry.hasFailure(submittedScript)) {
            undeployed.remove(submittedScript);
            return Optional.empty();
        }
        Script script = submittedScript.script();
        var folded = new WarningLimiter(observers::warn);
        Catalog changed = catalog.copy();
        BoundScript bound = binder(submittedScript, changed, folded)
                .rebind()
                .without(query -> registry.has(query, submittedScript, unchanged));
        QueryConflictCheck.checkRedefinitions(
                registry.running().values().stream()
                        .filter(each -> bound.droppedQueries().stream()
                                .noneMatch(each.query().name()::equalsIgnoreCase))
                        .toList(),
                submittedScript,
                catalog,
                changed);
        QueryConflictCheck.tryInputs(bound.queries(), resources, placeOf(script));
        Job job = accept(submittedScript, bound, changed, folded);
        undeployed.removeIf(earlier -> earlier.script().name().equals(script.name()));
        return Optional.of(job);
    }

    Job emptyJob() {
        return enter(List.of(), Map.of(), () -> {}, new WarningLimiter(observers::warn));
    }

    synchronized Job watch(Map<String, String> selects) {
        var folded = new WarningLimiter(observers::warn);
        return enter(
                List.of(new CompletenessWatchBinder(catalog, environments.apply(folded)).bind(selects)),
                Map.of(),
                () -> {},
                folded);
    }

    /** Plans a script's queries, and changes nothing. */
    List<PlannedQuery> bindAside(Script script, boolean isolated, QueryPlanningEnvironment environment) {
        return new ScriptBinder(new SubmittedScript(script, Map.of()), copyOfCatalog(), environment, registry.running())
                .bind(isolated)
                .queries();
    }

    /** Gives the refusals. */
    synchronized List<String> reload() {
        return follow(QueryReplanner.ReplanCause.FILES, Map.of(), List.of());
    }

    /** Forgets a query, and gives what stops it. */
    synchronized Runnable drop(String query) {
        if (registry.named(query).query().keepsView()) {
            throw MaterializedViewBinder.isNoPlainQuery(new Name(query, Place.NOWHERE));
        }
        Runnable stop = registry.remove(List.of(registry.named(query).query().name()));
        catalog.forgetQuery(query);
        return stop;
    }

    static Place placeOf(Script script) {
        return new Place(script.name(), 0, 0, "");
    }

    private ScriptBinder binder(SubmittedScript submittedScript, Catalog changed, Warnings warnings) {
        return new ScriptBinder(submittedScript, changed, environments.apply(warnings), registry.running());
    }

    private synchronized Catalog copyOfCatalog() {
        return catalog.copy();
    }

    private Job accept(SubmittedScript submittedScript, BoundScript whole, Catalog changed, WarningLimiter folded) {
        Script script = submittedScript.script();
        var sinks = new SinkRedirections(
                registry, whole, script.name(), new SinkRebinder(changed, submittedScript, environments.apply(folded)));
        BoundScript bound = sinks.rest();
        QueryConflictCheck.check(
                Stream.concat(sinks.repointed().stream(), bound.queries().stream())
                        .toList(),
                registry.allBut(bound.droppedQueries()).stream()
                        .filter(query -> query.isRunning() && !sinks.repoints(query))
                        .map(RunningQuery::planned)
                        .toList(),
                placeOf(script));
        var edits = new EditCheck(resources.histories(), placeOf(script));
        sinks.successorsInPlace().forEach(edits::requireWholeResults);
        registry.running()
                .values()
                .forEach(running -> bound.queries().forEach(next -> edits.requireNoRowTwice(running.query(), next)));
        folded.summarise();
        catalog = changed;
        sinks.repoint();
        Runnable makeWay = registry.remove(bound.droppedQueries());

        if (bound.declares()) {
            try {
                follow(QueryReplanner.ReplanCause.DECLARATIONS, bound.declarations(), bound.queries())
                        .forEach(observers::warn);
            } catch (ScriptException unfit) {
                observers.warn("the running queries that do not fit the declarations go on as they were: "
                        + unfit.getMessage());
            }
        }
        RunningJob job = enter(bound.queries(), bound.definitions(), makeWay, folded);
        sinks.handOver(job);
        return job;
    }

    private List<String> follow(
            QueryReplanner.ReplanCause cause, Map<String, QueryDeclarations> declarations, List<PlannedQuery> fresh) {
        List<PlannedQuery> peers = Stream.concat(
                        registry.running().values().stream().map(QueryReplanner.ReplannedQuery::query), fresh.stream())
                .toList();
        return shared.whilePlansChange(() -> registry.follow(new QueryReplanner(catalog, cause, declarations, peers)));
    }

    private RunningJob enter(
            List<PlannedQuery> planned,
            Map<String, QueryDefinition> definitions,
            Runnable makeWay,
            WarningLimiter folded) {
        RunningJob job = jobs.create(planned, makeWay, folded);
        enter(job, definitions);
        return job;
    }

    private void enter(RunningJob job, Map<String, QueryDefinition> definitions) {
        registry.add(job, definitions);
        job.whenStarted(observers::started);
        jobs.keep(job);
    }
}
