package weir.engine;

import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.plugin.Options;
import weir.api.syntax.Script;
import weir.engine.catalog.Catalog;
import weir.engine.catalog.ScriptBinder;
import weir.engine.catalog.WatchBinder;
import weir.engine.plan.PlannedQuery;
import weir.engine.plugins.Environment;
import weir.engine.plugins.Whiteboard;
import weir.engine.run.RunningJob;

/** A catalog, and the jobs that were prepared against it. */
final class LocalSession implements Session {
    private final Whiteboard whiteboard;
    private final Options fixedSettings;
    private final Clock clock;
    private final Consumer<String> warnings;
    private final Consumer<Session> onClose;
    private final List<Job> jobs = new CopyOnWriteArrayList<>();
    private final Map<String, Query> queries = new LinkedHashMap<>();
    private Catalog catalog = new Catalog();

    LocalSession(
            Whiteboard whiteboard,
            Options fixedSettings,
            Clock clock,
            Consumer<String> warnings,
            Consumer<Session> onClose) {
        this.whiteboard = whiteboard;
        this.fixedSettings = fixedSettings;
        this.clock = clock;
        this.warnings = warnings;
        this.onClose = onClose;
    }

    @Override
    public synchronized Job prepare(Script script, Map<String, String> inputs) {
        var folded = new FoldedWarnings(warnings);
        Catalog changed = catalog.copy();
        var base = new Environment(whiteboard.snapshot(), fixedSettings, clock, folded);
        ScriptBinder.Outcome outcome = new ScriptBinder(script, inputs, changed, base).bind();
        folded.summarise();
        catalog = changed;
        for (String dropped : outcome.droppedQueries()) {
            Optional.ofNullable(queries.remove(Catalog.key(dropped))).ifPresent(Query::stop);
        }
        return enter(outcome.queries(), folded);
    }

    @Override
    public synchronized Job watch(Map<String, String> selects) {
        var folded = new FoldedWarnings(warnings);
        return enter(
                List.of(new WatchBinder(catalog, new Environment(whiteboard.snapshot(), fixedSettings, clock, folded))
                        .bind(selects)),
                folded);
    }

    private Job enter(List<PlannedQuery> planned, FoldedWarnings folded) {
        var job = new RunningJob(planned, folded::summarise);
        job.queries().forEach(query -> queries.put(Catalog.key(query.name()), query));
        jobs.add(job);
        job.whenOver(() -> jobs.remove(job));
        return job;
    }

    @Override
    public synchronized List<Query> queries() {
        return List.copyOf(queries.values());
    }

    @Override
    public void close() {
        jobs.forEach(Job::close);
        onClose.accept(this);
    }
}
