package weir.engine;

import static java.util.Objects.requireNonNull;

import java.net.URL;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import weir.api.engine.Defined;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.io.Inlet;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.problem.Warnings;
import weir.api.syntax.Script;
import weir.engine.catalog.Catalog;
import weir.engine.catalog.Recipe;
import weir.engine.catalog.Replanner;
import weir.engine.catalog.ScriptBinder;
import weir.engine.catalog.WatchBinder;
import weir.engine.plan.PlannedQuery;
import weir.engine.plugins.Environment;
import weir.engine.query.RunningQuery;
import weir.engine.run.Patience;
import weir.engine.run.RunningJob;
import weir.engine.share.Shared;

/** A catalog, and the jobs that were prepared against it. */
final class LocalSession implements Session {
    private static final Duration CLOSING = Duration.ofSeconds(4);

    private final LocalEngine.Parts engine;
    private final Options fixedSettings;
    private final Consumer<String> warnings;
    private final Consumer<Session> onClose;
    private final Set<RunningJob> jobs = ConcurrentHashMap.newKeySet();
    private final Shared shared = new Shared();
    private final Roll roll = new Roll();
    private final Resources resources;
    private volatile Catalog catalog;
    private volatile boolean closed;

    LocalSession(
            LocalEngine.Parts engine,
            Options defaults,
            Options fixedSettings,
            Consumer<String> warnings,
            Consumer<Session> onClose) {
        this.engine = engine;
        this.fixedSettings = fixedSettings;
        this.warnings = warnings;
        this.onClose = onClose;
        catalog = new Catalog(defaults);
        resources = new Resources(engine.neighbours());
    }

    @Override
    public synchronized Job prepare(Script script, Map<String, String> inputs) {
        var folded = new FoldedWarnings(warnings);
        Catalog changed = catalog.copy();
        return accept(script, new ScriptBinder(script, inputs, changed, environment(folded)).bind(), changed, folded);
    }

    @Override
    public synchronized Job deploy(Script script) {
        var folded = new FoldedWarnings(warnings);
        Catalog changed = catalog.copy();
        ScriptBinder.Outcome outcome = new ScriptBinder(script, Map.of(), changed, environment(folded))
                .rebind()
                .without(query -> roll.has(query, script.name()));
        Conflicts.tryInputs(outcome.queries(), placeOf(script));
        return accept(script, outcome, changed, folded);
    }

    private static Place placeOf(Script script) {
        return new Place(script.name(), 0, 0, "");
    }

    private Job accept(Script script, ScriptBinder.Outcome outcome, Catalog changed, FoldedWarnings folded) {
        Map<Boolean, List<RunningQuery>> byDropped = roll.runningAmong(outcome.droppedQueries());
        Conflicts.check(
                outcome.queries(),
                requireNonNull(byDropped.get(false)).stream()
                        .map(RunningQuery::planned)
                        .toList(),
                placeOf(script));
        folded.summarise();
        catalog = changed;
        Runnable makeWay = roll.remove(outcome.droppedQueries());
        if (outcome.queries().isEmpty()) {
            makeWay.run();
        }
        if (outcome.declares()) {
            try {
                roll.follow(new Replanner(changed, false)).forEach(warnings);
            } catch (ScriptException unfit) {
                warnings.accept("the running queries go on as they were, since one does not fit the new declaration: "
                        + unfit.getMessage());
            }
        }
        RunningJob job = enter(outcome.queries(), outcome.recipes(), makeWay, folded);
        job.running().forEach(query -> requireNonNull(byDropped.get(true)).forEach(query::succeed));
        return job;
    }

    @Override
    public Job prepare(URL script) {
        return prepare(resources.read(script, fixedSettings));
    }

    @Override
    public synchronized Job watch(Map<String, String> selects) {
        var folded = new FoldedWarnings(warnings);
        return enter(List.of(new WatchBinder(catalog, environment(folded)).bind(selects)), Map.of(), () -> {}, folded);
    }

    @Override
    public synchronized List<String> reload() {
        return roll.follow(new Replanner(catalog, true));
    }

    private Environment environment(Warnings folded) {
        if (closed) {
            throw new IllegalStateException("the session is closed");
        }
        return new Environment(engine.whiteboard()::snapshot, fixedSettings, engine.clock(), folded);
    }

    private RunningJob enter(
            List<PlannedQuery> planned, Map<String, Recipe> recipes, Runnable makeWay, FoldedWarnings folded) {
        var job = new RunningJob(planned, shared, engine.supervisor(), makeWay, folded::summarise);
        roll.add(job, recipes);
        jobs.add(job);
        var unused = job.over().whenComplete((done, failure) -> jobs.remove(job));
        if (closed) {
            job.close();
        }
        return job;
    }

    @Override
    public List<Query> queries() {
        return roll.entries().stream().<Query>map(Roll.Entry::query).toList();
    }

    @Override
    public Query query(String name) {
        return roll.named(name).query();
    }

    @Override
    public void drop(String query) {
        Runnable stop;
        synchronized (this) {
            stop = roll.remove(List.of(query(query).name()));
            catalog.forgetQuery(query);
        }
        stop.run();
    }

    @Override
    public ZoneId zone() {
        return environment((topic, message) -> {}).under(catalog.settings()).zone();
    }

    @Override
    public List<Defined> catalog() {
        return catalog.describe(engine.whiteboard().snapshot());
    }

    @Override
    public List<Job.Intake> intakes() {
        var byName = new LinkedHashMap<String, Job.Intake>();
        Stream.concat(
                        roll.entries().stream().map(Roll.Entry::job).distinct().flatMap(job -> job.intakes().stream()),
                        shared.intakes().stream())
                .forEach(intake -> byName.put(Catalog.key(intake.name()), intake));
        return List.copyOf(byName.values());
    }

    @Override
    public Inlet inlet(String stream) {
        return shared.inlet(stream)
                .orElseThrow(() ->
                        new IllegalArgumentException("no started query reads a push stream called '" + stream + "'"));
    }

    @Override
    public void close() {
        closed = true;
        List<RunningJob> closing = List.copyOf(jobs);
        closing.forEach(Job::close);
        Patience.await(closing.stream().map(RunningJob::over).toList(), CLOSING);
        resources.delete();
        onClose.accept(this);
    }
}
