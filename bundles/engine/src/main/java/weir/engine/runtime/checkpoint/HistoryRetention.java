package weir.engine.runtime.checkpoint;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import weir.api.engine.Query;
import weir.api.plugin.Options;
import weir.api.problem.ScriptException;
import weir.api.syntax.Statement;
import weir.api.time.EventTime;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.catalog.OptionVariableSubstitution;
import weir.engine.planner.endpoint.IntakeOptions;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.history.KeptHistories;
import weir.engine.runtime.query.RunningQuery;

/** Before each checkpoint, gives up the history that neither an open window nor an option asks for, and what passes {@code max_history}. */
final class HistoryRetention {
    private final KeptHistories histories;
    private final Path folder;
    private final Supplier<SessionQueriesAndCatalog> contents;
    private final RuntimeEnvironment environment;

    /** Unknown until the first checkpoint has been taken. */
    private List<Options> settings = List.of();

    HistoryRetention(
            KeptHistories histories,
            Path folder,
            Supplier<SessionQueriesAndCatalog> contents,
            RuntimeEnvironment environment) {
        this.histories = histories;
        this.folder = folder;
        this.contents = contents;
        this.environment = environment;
    }

    void follow(List<Options> inForce) {
        settings = inForce;
    }

    void apply() {
        if (histories.isEmpty()) {
            return;
        }
        SessionQueriesAndCatalog session = contents.get();
        var needs = new HashMap<String, Long>();
        for (SessionQueriesAndCatalog.QueryWithThread item : session.items()) {
            RunningQuery query = item.query();
            Query.State state = query.status().state();
            if (query.isLive() && (!state.isFinal() || state == Query.State.FAILED)) {
                long from = keepFrom(query);
                query.inputs().forEach(input -> needs.merge(Catalog.key(input), from, Math::min));
            }
        }
        histories.retain(
                needs, name -> session.catalog().find(name).isPresent(), name -> keepOf(name, session.catalog()));
        if (!settings.isEmpty()) {
            histories.limit(mostBytes(), environment.warnings());
        }
    }

    /** Empty if the catalog has no such stream, or its keep names a variable that has no fit value any more. */
    private OptionalLong keepOf(String name, Catalog catalog) {
        Catalog.CatalogEntry entry = catalog.find(name).orElse(null);
        if (entry == null || !(entry.written().statement() instanceof Statement.CreateStream stream)) {
            return OptionalLong.empty();
        }
        Options keep = stream.options()
                .find(IntakeOptions.KEEP.name())
                .map(Options.NONE::with)
                .orElse(Options.NONE);
        try {
            return OptionalLong.of(IntakeOptions.keepOf(OptionVariableSubstitution.fill(
                    keep, catalog.environmentOf(entry.written(), null, environment.under(catalog.settings())))));
        } catch (ScriptException unknown) {
            return OptionalLong.empty();
        }
    }

    /** A window that throws fails its query, and must not hold up the checkpoints. */
    private static long keepFrom(RunningQuery query) {
        try {
            return query.reach().keepFrom(query.figures().watermark());
        } catch (RuntimeException | LinkageError broken) {
            return EventTime.BEGINNING;
        }
    }

    /** Of those that scripts ask for, the greatest counts. The default leaves half of the free disk to others. */
    private long mostBytes() {
        return settings.stream()
                .distinct()
                .map(each -> environment.under(each).settings())
                .filter(each -> each.has(EngineSettings.MAX_HISTORY))
                .mapToLong(each -> each.size(EngineSettings.MAX_HISTORY))
                .max()
                .orElseGet(() -> Math.min(
                        Options.NONE.size(EngineSettings.MAX_HISTORY),
                        (folder.toFile().getUsableSpace() + histories.bytes()) / 2));
    }
}
