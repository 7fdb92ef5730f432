package weir.engine.session;

import java.net.URL;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Observer;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.engine.Defined;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.io.Inlet;
import weir.api.plugin.Options;
import weir.api.problem.ScriptException;
import weir.api.problem.Warnings;
import weir.api.syntax.Script;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.catalog.SubmittedScript;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.secret.SessionSecretRedactor;
import weir.engine.runtime.context.RunningSessionView;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.context.SessionQueryResources;
import weir.engine.runtime.context.WarningLimiter;
import weir.engine.runtime.history.KeptHistories;
import weir.engine.runtime.store.SessionDataFolder;
import weir.engine.runtime.subscription.SharedSources;
import weir.engine.runtime.task.RunningJob;

/** A catalog, and the jobs that were prepared against it. */
public final class LocalSession implements Session, RunningSessionView {
    private final EngineWideServices engine;
    private final Options fixedSettings;
    private final Consumer<Session> onClose;
    private final SharedSources shared = new SharedSources();
    private final QueryRegistry registry = new QueryRegistry();
    private final SessionSecretRedactor secrets = new SessionSecretRedactor();
    private final ActiveJobs jobs;
    private final SessionScriptInstaller admission;
    private final SessionObservers observers;
    private final ScriptUrlLoader urls;
    private final @Nullable SessionDataFolder dataFolder;
    private final @Nullable SessionPersistence persistence;
    private final List<Session.Restored> restored = new ArrayList<>();
    private final Object closing = new Object();
    private volatile boolean closed;

    public LocalSession(
            EngineWideServices engine,
            Options defaults,
            Options fixedSettings,
            Consumer<String> warnings,
            @Nullable SessionDataFolder dataFolder,
            Consumer<Session> onClose) {
        this.dataFolder = dataFolder;
        this.engine = engine;
        this.fixedSettings = fixedSettings;
        observers = new SessionObservers(warnings, secrets);
        this.onClose = onClose;
        var resources = new SessionQueryResources(
                dataFolder,
                engine.heap(),
                this,
                dataFolder == null
                        ? null
                        : new KeptHistories(dataFolder.attachments(), new WarningLimiter(observers::warn)));
        jobs = new ActiveJobs(shared, engine.supervisor(), resources);
        admission =
                new SessionScriptInstaller(defaults, registry, jobs, shared, observers, this::environment, resources);
        urls = new ScriptUrlLoader(engine.neighbours(), dataFolder);
        persistence = dataFolder == null
                ? null
                : new SessionPersistence(
                        dataFolder,
                        shared,
                        folded -> new RuntimeEnvironment(environment(folded), resources),
                        new WarningLimiter(observers::warn),
                        defaults,
                        admission::contents);
    }

    /** Goes on from the last checkpoint of its data folder, if there is one, and begins to write others. */
    public void restore() {
        if (persistence == null) {
            return;
        }
        hiding(secrets, () -> persistence.restore(engine.supervisor())).ifPresent(found -> {
            admission.restore(found);
            for (var script : found.scripts()) {
                script.job().whenStarted(query -> {
                    observers.started(query);
                    OutdatedLabelUpgrade.apply(query, registry, admission.catalog(), observers);
                });
                SubmittedScript from = script.submittedScript();
                restored.add(new Session.Restored(from.script(), from.inputs(), script.job()));
            }
        });
        persistence.start();
    }

    @Override
    public List<Session.Restored> restored() {
        return List.copyOf(restored);
    }

    @Override
    public Job prepare(Script script, Map<String, String> inputs) {
        return settled(hiding(secrets, () -> admission.prepare(new SubmittedScript(script, inputs), false)));
    }

    @Override
    public Job prepareIsolated(Script script) {
        return settled(hiding(secrets, () -> admission.prepare(new SubmittedScript(script, Map.of()), true)));
    }

    @Override
    public Job deploy(Script script) {
        return hiding(secrets, () -> admission.deploy(new SubmittedScript(script, Map.of())))
                .map(this::settled)
                .orElseGet(admission::emptyJob);
    }

    /** A job with no queries need not be started, so it takes effect at once. */
    private Job settled(Job job) {
        observers.redefined();
        if (job.queries().isEmpty()) {
            job.close();
            awaitCheckpoint();
        }
        return job;
    }

    private void awaitCheckpoint() {
        if (dataFolder != null) {
            dataFolder.requests().awaitNext();
        }
    }

    @Override
    public Job prepare(URL script) {
        return prepare(urls.read(script, fixedSettings));
    }

    @Override
    public Job watch(Map<String, String> selects) {
        return hiding(secrets, () -> admission.watch(selects));
    }

    @Override
    public void check(Script script) {
        check(script, false);
    }

    @Override
    public void checkIsolated(Script script) {
        check(script, true);
    }

    /** An editor checks as one types, and the session must not take each half of a password for a secret. */
    private void check(Script script, boolean isolated) {
        SessionSecretRedactor own = secrets.copy();
        var unused = hiding(
                own,
                () -> admission.bindAside(
                        script, isolated, environment((topic, message) -> {}).hiding(own)));
    }

    @Override
    public Job lookOn(Script selects, Consumer<String> theirWarnings) {
        var folded = new WarningLimiter(warning -> theirWarnings.accept(secrets.hide(warning)));
        List<PlannedQuery> planned = hiding(
                secrets,
                () -> admission.bindAside(selects, false, environment(folded).lookingOn()));
        if (planned.stream().anyMatch(query -> query.sink() != null)) {
            throw new ScriptException(
                    SessionScriptInstaller.placeOf(selects),
                    "a query that only looks on cannot write to a sink; prepare it instead");
        }
        RunningJob job = jobs.create(planned, () -> {}, folded);
        jobs.keep(job);
        return job;
    }

    @Override
    public Query.Subscription observe(Observer observer) {
        return observers.add(observer, this::queries);
    }

    @Override
    public List<String> reload() {
        try {
            return hiding(secrets, admission::reload).stream()
                    .map(secrets::hide)
                    .toList();
        } finally {
            observers.redefined();
        }
    }

    @Override
    public String hideSecrets(String text) {
        return secrets.hide(text);
    }

    private static <T> T hiding(SessionSecretRedactor known, Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException failure) {
            throw known.hideAny(failure);
        }
    }

    public Stream<Query> queriesUsing(Set<String> bundles, Function<Class<?>, String> bundleOf) {
        return registry.entries().stream()
                .filter(entry -> !entry.query().status().state().isFinal())
                .filter(entry -> !Collections.disjoint(bundles, entry.query().bundles())
                        || (entry.definition() != null
                                && !Collections.disjoint(
                                        bundles,
                                        entry.definition().bundles(entry.query().planned(), bundleOf))))
                .map(QueryRegistry.RegisteredQuery::query);
    }

    private QueryPlanningEnvironment environment(Warnings folded) {
        if (closed) {
            throw new IllegalStateException("the session is closed");
        }
        var mode = dataFolder == null ? QueryPlanningEnvironment.Mode.TRANSIENT : QueryPlanningEnvironment.Mode.DURABLE;
        return new QueryPlanningEnvironment(engine.whiteboard()::snapshot, fixedSettings, engine.clock(), folded, mode)
                .hiding(secrets);
    }

    @Override
    public List<Query> queries() {
        return registry.entries().stream()
                .<Query>map(QueryRegistry.RegisteredQuery::query)
                .toList();
    }

    @Override
    public Query query(String name) {
        return registry.named(name).query();
    }

    @Override
    public void drop(String query) {
        admission.drop(query).run();
        awaitCheckpoint();
    }

    @Override
    public ZoneId zone() {
        return environment((topic, message) -> {})
                .under(admission.catalog().settings())
                .zone();
    }

    @Override
    public List<String> leafColumns(String stream) {
        return admission.catalog().leafColumns(stream, engine.whiteboard().snapshot());
    }

    @Override
    public List<Defined> catalog() {
        return admission.catalog().describe(engine.whiteboard().snapshot());
    }

    @Override
    public List<Job.Intake> intakes() {
        var byName = new LinkedHashMap<String, Job.Intake>();
        registry.entries().stream()
                .map(QueryRegistry.RegisteredQuery::job)
                .distinct()
                .flatMap(job -> job.intakes().stream())
                .forEach(intake -> byName.put(Catalog.key(intake.name()), intake));
        for (Job.Intake live : shared.intakes().stream().map(secrets::hide).toList()) {
            byName.merge(Catalog.key(live.name()), live, (ofJob, same) -> ofJob.live() ? live : ofJob);
        }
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
        synchronized (closing) {
            if (closed) {
                return;
            }
            closed = true;
            jobs.refuseMore();
            if (persistence != null) {
                persistence.wrapUp(jobs.queries());
            } else {
                shared.drain(new WarningLimiter(observers::warn));
            }
            jobs.close();
            registry.entries().stream()
                    .map(QueryRegistry.RegisteredQuery::query)
                    .forEach(query -> query.view().ifPresent(rows -> rows.discardAfter(query.over())));
            urls.delete();
            if (persistence != null) {
                persistence.release();
            }
        }
        onClose.accept(this);
    }
}
