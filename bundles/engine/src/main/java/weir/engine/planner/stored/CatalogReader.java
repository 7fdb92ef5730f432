package weir.engine.planner.stored;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import weir.api.algebra.Scan;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.problem.ScriptException;
import weir.api.state.StateReader;
import weir.api.syntax.Language;
import weir.api.syntax.Name;
import weir.api.syntax.Script;
import weir.api.syntax.ScriptFile;
import weir.api.syntax.Statement;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.catalog.OptionVariableSubstitution;
import weir.engine.planner.catalog.QueryDefinition;
import weir.engine.planner.catalog.StatementWithOrigin;
import weir.engine.planner.catalog.SubmittedScript;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.endpoint.SourceDefinition;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** Reads what a {@link CatalogWriter} wrote. */
final class CatalogReader {
    /** What was let in once is let in again. */
    private static final Options NO_LIMITS = Options.of(Map.of(
            ScriptFile.MAX_SIZE.name(),
            "2 GB",
            Language.MAX_NESTING.name(),
            "1000000",
            Language.STORED.name(),
            "true"));

    private final StateReader in;
    private final Path home;
    private final Options defaults;
    private final QueryPlanningEnvironment base;
    private final List<ParsedScript> scripts = new ArrayList<>();

    private record ParsedScript(SubmittedScript submittedScript, List<Statement> statements) {}

    /** A catalog as it is stored. Which of its scripts are isolated comes at the very end. */
    private record UnboundCatalog(
            List<StatementWithOrigin<Statement.Setting>> sets, List<Catalog.CatalogEntry> definitions) {}

    private record UnboundQuery(
            StatementWithOrigin<Statement.CreateQuery> written,
            UnboundCatalog catalog,
            String zone,
            String name,
            boolean named,
            Plan plan,
            List<String> rewrites,
            boolean revises) {}

    CatalogReader(StateReader in, Path home, Options defaults, QueryPlanningEnvironment base) {
        this.in = in;
        this.home = home;
        this.defaults = defaults;
        this.base = base;
    }

    StoredCatalog read() {
        UnboundCatalog main = readCatalog();
        List<ParsedScript> deployed = in.readList(this::readScript);
        List<UnboundQuery> queries = in.readList(this::readQuery);
        boolean listsIsolated = !in.isAtEnd();
        Catalog catalog = listsIsolated
                ? catalogOf(main, in.readList(this::readScript))
                : catalogOf(withoutSetsOf(deployed, main), deployed);
        deployed.forEach(script -> catalog.noteDeployed(script.submittedScript));
        var storedPlan = new ArrayList<StoredCatalog.StoredPlan>();
        for (UnboundQuery query : queries) {
            storedPlan.add(bind(query, listsIsolated ? in.readList(this::readScript) : List.of()));
        }
        return new StoredCatalog(catalog, storedPlan);
    }

    /** Where no script is listed as isolated, the SETs of deployed ones were stored as the session's. Stored queries keep those. */
    private static UnboundCatalog withoutSetsOf(List<ParsedScript> deployed, UnboundCatalog catalog) {
        List<String> names = deployed.stream()
                .map(script -> script.submittedScript.script().name())
                .toList();
        return new UnboundCatalog(
                catalog.sets.stream()
                        .filter(set -> !names.contains(set.script())
                                || catalog.sets.stream()
                                        .anyMatch(other -> OptionVariableSubstitution.isUsedIn(
                                                other.statement().entry().value(),
                                                set.statement().entry().key())))
                        .toList(),
                catalog.definitions);
    }

    private UnboundCatalog readCatalog() {
        return new UnboundCatalog(
                in.readList(() -> readWritten().as(Statement.Setting.class)), in.readList(this::readDefinition));
    }

    private Catalog.CatalogEntry readDefinition() {
        String kind = in.readString();
        StatementWithOrigin<?> written = readWritten();
        return new Catalog.CatalogEntry(
                kind,
                nameIn(written.statement()),
                written,
                in.readList(() -> readWritten().as(Statement.Declare.class)));
    }

    private UnboundQuery readQuery() {
        return new UnboundQuery(
                readWritten().asQuery(),
                readCatalog(),
                in.readString(),
                in.readString(),
                in.readBoolean(),
                PlanCodec.read(in.readBytes()),
                in.readList(in::readString),
                in.readBoolean());
    }

    private Catalog catalogOf(UnboundCatalog stored, List<ParsedScript> isolated) {
        var catalog = new Catalog(defaults);
        stored.sets.forEach(set -> catalog.set(set, base));
        stored.definitions.forEach(catalog::put);
        isolated.forEach(script -> catalog.isolate(script.submittedScript, script.statements, base));
        return catalog;
    }

    private StoredCatalog.StoredPlan bind(UnboundQuery stored, List<ParsedScript> isolated) {
        Catalog then = catalogOf(stored.catalog, isolated);
        // Its open windows were laid out in that zone, whatever is set now.
        QueryPlanningEnvironment environment = then.withFunctions(
                stored.written.from(), then.environmentAt(stored.written, base).inZone(stored.zone), Set.of());
        Function<Catalog.CatalogEntry, QueryPlanningEnvironment> environmentOf =
                definition -> then.environmentOf(definition.written(), stored.written.from(), environment);
        Plan plan = stored.plan.transform(step -> {
            if (!CatalogWriter.isDefinedIn(then, step)) {
                return step;
            }
            Catalog.CatalogEntry source = then.find(Scan.of(step).name()).orElseThrow();
            return SourceDefinition.withOptions(
                    step,
                    OptionVariableSubstitution.fill(source.options().orElseThrow(), environmentOf.apply(source)),
                    source.written().folder());
        });
        SinkDefinition sink = Optional.ofNullable(stored.written.statement().sink())
                .map(name -> then.find(name.text()).orElseThrow())
                .map(definition -> definition.asSink(environmentOf.apply(definition)))
                .orElse(null);
        learnSecretsOfDeclarations(then, stored.written.from(), environment);
        return new StoredCatalog.StoredPlan(
                new PlannedQuery(
                        stored.name, stored.named, null, plan, stored.rewrites, stored.revises, sink, environment),
                new QueryDefinition(stored.written, then));
    }

    /** A stored plan holds what its declarations were filled with, and {@code explain} would show that. */
    private static void learnSecretsOfDeclarations(
            Catalog catalog, SubmittedScript reader, QueryPlanningEnvironment environment) {
        for (Catalog.CatalogEntry definition : catalog.definitions()) {
            for (StatementWithOrigin<Statement.Declare> declared : definition.declarations()) {
                try {
                    var unused = OptionVariableSubstitution.fill(
                            declared.statement().options(), catalog.environmentOf(declared, reader, environment));
                } catch (ScriptException noValue) {
                    // The plan runs without it.
                }
            }
        }
    }

    private ParsedScript readScript() {
        int number = in.readInt();
        if (number == scripts.size()) {
            var script = new Script(readPath(), in.readString(), Path.of(readPath()));
            var inputs = new HashMap<String, String>();
            for (int left = in.readInt(); left > 0; left--) {
                inputs.put(in.readString(), readPath());
            }
            var submittedScript = new SubmittedScript(script, inputs, in.version() == 1 || in.readBoolean());
            scripts.add(new ParsedScript(submittedScript, submittedScript.statements(base.plugins(), NO_LIMITS)));
        }
        return scripts.get(number);
    }

    private StatementWithOrigin<?> readWritten() {
        ParsedScript parsed = readScript();
        int index = in.readInt();
        return new StatementWithOrigin<>(parsed.statements.get(index), parsed.submittedScript, index);
    }

    private String readPath() {
        return in.readBoolean() ? home.resolve(in.readString()).toString() : in.readString();
    }

    private static Name nameIn(Statement definition) {
        if (definition instanceof Statement.CreateStream stream) {
            return stream.name();
        }
        if (definition instanceof Statement.CreateTable table) {
            return table.name();
        }
        if (definition instanceof Statement.CreateFunction function) {
            return function.name();
        }
        if (definition instanceof Statement.CreateAggregate aggregate) {
            return aggregate.name();
        }
        if (definition instanceof Statement.CreateMaterializedView view) {
            return view.name();
        }
        return definition instanceof Statement.CreateView view
                ? view.name()
                : ((Statement.CreateSink) definition).name();
    }
}
