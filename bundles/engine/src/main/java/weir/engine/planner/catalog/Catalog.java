package weir.engine.planner.catalog;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.bind.DeclarationKind;
import weir.api.data.Type;
import weir.api.engine.Defined;
import weir.api.plugin.Options;
import weir.api.syntax.ColumnDefinition;
import weir.api.syntax.Name;
import weir.api.syntax.Statement;
import weir.engine.planner.endpoint.DeclaredSourceOrSink;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.PluginRegistrySnapshot;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.plugins.ScriptFunctions;

/**
 * Definitions as they were written. They are bound anew when a query needs them, so a view sees the declarations that
 * hold when it is used. One from an isolated script is bound under that script's settings, and any other under the session's.
 */
public final class Catalog {
    /** The kind of a definition that is written to. All others are relations. */
    public static final String SINK = "sink";

    public static final String MATERIALIZED_VIEW = "materialized view";

    public static final String FUNCTION = "function";
    public static final String AGGREGATE = "aggregate";

    private final Map<String, CatalogEntry> definitions = new LinkedHashMap<>();

    /** Functions and aggregates, whose names are apart from those of relations. */
    private final Map<String, CatalogEntry> functions = new LinkedHashMap<>();
    /** For the key of each query's name, the name of its script. */
    private final Map<String, String> queries = new HashMap<>();

    /** The last version of each script that is deployed, by its name. */
    private final Map<String, SubmittedScript> deployed = new LinkedHashMap<>();

    private final Map<SubmittedScript, IsolatedScriptSettings> isolated = new HashMap<>();

    private final Options defaults;
    private Options settings;

    /** What has made the settings what they are. */
    private List<StatementWithOrigin<Statement.Setting>> sets = List.of();

    /** @param defaults the settings that hold until a script sets others */
    public Catalog(Options defaults) {
        this.defaults = defaults;
        settings = defaults;
    }

    /** A stream, a table, a view, a sink or a function, with the declarations on it, oldest first. */
    public record CatalogEntry(
            String kind,
            Name name,
            StatementWithOrigin<?> written,
            List<StatementWithOrigin<Statement.Declare>> declarations) {
        public CatalogEntry with(List<StatementWithOrigin<Statement.Declare>> others) {
            return new CatalogEntry(kind, name, written, List.copyOf(others));
        }

        /** As they were written. A view has none. */
        public Optional<Options> options() {
            Statement statement = written.statement();
            return Optional.ofNullable(
                    statement instanceof Statement.CreateStream stream
                            ? stream.options()
                            : statement instanceof Statement.CreateTable table
                                    ? table.options()
                                    : statement instanceof Statement.CreateSink sink ? sink.options() : null);
        }

        /** Whether it is a stream or a table. */
        public boolean isSource() {
            return written.statement() instanceof Statement.CreateStream
                    || written.statement() instanceof Statement.CreateTable;
        }

        boolean countsTicks() {
            return written.statement() instanceof Statement.CreateStream stream
                    && stream.columns().stream()
                            .anyMatch(column -> column instanceof ColumnDefinition.Read read
                                    && read.type() == Type.BIGINT
                                    && stream.orderBy() != null
                                    && stream.orderBy().is(read.name().text()));
        }

        /** @param environment that of {@link #environmentOf} */
        public SinkDefinition asSink(QueryPlanningEnvironment environment) {
            return new SinkDefinition(
                    name.text(),
                    OptionVariableSubstitution.fill(options().orElseThrow(), environment),
                    written.folder());
        }
    }

    /** A name as the catalog compares it. */
    public static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    public Catalog copy() {
        Catalog copy = definitionsAlone();
        copy.queries.putAll(queries);
        copy.deployed.putAll(deployed);
        return copy;
    }

    public List<Defined> describe(PluginRegistrySnapshot plugins) {
        return entries().stream()
                .map(definition -> {
                    Options options = definition.options().orElse(null);
                    String transport = options == null ? "" : DeclaredSourceOrSink.transportIn(options);
                    return new Defined(
                            definition.name.text(),
                            definition.kind,
                            transport,
                            options == null ? "" : plugins.bundleOf(ExtensionPoint.TRANSPORT, transport),
                            definition.countsTicks(),
                            definition.declarations.stream()
                                    .map(StatementWithOrigin::statement)
                                    .toList());
                })
                .toList();
    }

    public void forgetQuery(String name) {
        queries.remove(key(name));
    }

    /** A copy without the names of the queries. */
    public Catalog definitionsAlone() {
        var copy = new Catalog(defaults);
        copy.settings = settings;
        copy.isolated.putAll(isolated);
        copy.definitions.putAll(definitions);
        copy.functions.putAll(functions);
        copy.sets = sets;
        return copy;
    }

    /** The columns that a relation's declarations name, of those that {@link DeclarationKind#namesLeaves name leaves}. */
    public List<String> leafColumns(String relation, PluginRegistrySnapshot plugins) {
        return find(relation).stream()
                .flatMap(definition -> definition.declarations().stream())
                .map(StatementWithOrigin::statement)
                .filter(declare -> plugins.find(
                                ExtensionPoint.DECLARATION, declare.kind().text())
                        .filter(DeclarationKind::namesLeaves)
                        .isPresent())
                .flatMap(declare -> declare.columns().stream().map(Name::text))
                .toList();
    }

    public boolean isDefinedBy(String name, SubmittedScript script) {
        return find(name)
                .filter(definition -> definition.written.from().equals(script))
                .isPresent();
    }

    public List<CatalogEntry> definitions() {
        return List.copyOf(definitions.values());
    }

    /** The {@link #definitions} and then the functions. */
    public List<CatalogEntry> entries() {
        return Stream.concat(definitions.values().stream(), functions.values().stream())
                .toList();
    }

    public List<CatalogEntry> functions() {
        return List.copyOf(functions.values());
    }

    public Optional<CatalogEntry> findFunction(String name) {
        return Optional.ofNullable(functions.get(key(name)));
    }

    public void removeFunction(String name) {
        functions.remove(key(name));
    }

    /** A function's name as it stands among the keys of broken definitions. */
    public static String functionKey(String name) {
        return key(name) + "()";
    }

    /** An environment that sees the functions as they now stand. The first parameters are those of {@link #environmentOf}. */
    public QueryPlanningEnvironment withFunctions(
            @Nullable SubmittedScript reader, QueryPlanningEnvironment readers, Set<String> broken) {
        if (functions.isEmpty() && readers.functions().names().isEmpty()) {
            return readers;
        }
        var byName = new HashMap<String, ScriptFunctions.ScriptFunction>();
        functions.forEach((key, entry) -> byName.put(
                key,
                new ScriptFunctions.ScriptFunction(
                        entry.name,
                        entry.written.statement(),
                        environmentOf(entry.written, reader, readers).zone(),
                        broken.contains(functionKey(key)))));
        return readers.seeing(new ScriptFunctions(byName));
    }

    public Optional<CatalogEntry> find(String name) {
        return Optional.ofNullable(definitions.get(key(name)));
    }

    public List<String> names(Predicate<String> kind) {
        return definitions.values().stream()
                .filter(definition -> kind.test(definition.kind))
                .map(definition -> definition.name.text())
                .toList();
    }

    public void put(CatalogEntry definition) {
        boolean isFunction = definition.kind.equals(FUNCTION) || definition.kind.equals(AGGREGATE);
        (isFunction ? functions : definitions).put(key(definition.name.text()), definition);
    }

    public void remove(String name) {
        definitions.remove(key(name));
    }

    /** The keys of the queries' names. */
    public Set<String> queries() {
        return Collections.unmodifiableSet(queries.keySet());
    }

    public void addQuery(String name, String script) {
        queries.put(key(name), script);
    }

    public List<String> queriesOf(String script) {
        return queries.keySet().stream()
                .filter(name -> script.equals(queries.get(name)))
                .toList();
    }

    public Collection<SubmittedScript> deployed() {
        return deployed.values();
    }

    /** An empty text takes a script away. */
    public void noteDeployed(SubmittedScript from) {
        if (from.script().text().isEmpty()) {
            deployed.remove(from.script().name());
        } else {
            deployed.put(from.script().name(), from);
        }
    }

    /** Declares again on a definition what {@link #withdraw} gave for it. */
    public void redeclare(String name, List<StatementWithOrigin<Statement.Declare>> orphans) {
        find(name).ifPresent(definition -> {
            var all = new ArrayList<>(definition.declarations);
            for (StatementWithOrigin<Statement.Declare> orphan : orphans) {
                if (orphan.statement().replace() || RelationResolver.isShedding(orphan)) {
                    all.removeIf(earlier -> earlier.statement()
                            .kind()
                            .is(orphan.statement().kind().text()));
                }
                all.add(orphan);
            }
            put(definition.with(all));
        });
    }

    /** Takes out what a script defined and declared. It gives, by key, what others had declared on those definitions. */
    public Map<String, List<StatementWithOrigin<Statement.Declare>>> withdraw(String script) {
        var orphans = new HashMap<String, List<StatementWithOrigin<Statement.Declare>>>();
        for (CatalogEntry definition : definitions()) {
            List<StatementWithOrigin<Statement.Declare>> others = definition.declarations.stream()
                    .filter(declared -> !declared.script().equals(script))
                    .toList();
            if (definition.written.script().equals(script)) {
                remove(definition.name.text());
                orphans.put(key(definition.name.text()), others);
            } else {
                put(definition.with(others));
            }
        }
        functions.values().removeIf(function -> function.written.script().equals(script));
        return orphans;
    }

    /** A stem and the first number with which no query has it. */
    public String unusedQueryName(String stem) {
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> stem + number)
                .filter(name -> !queries.containsKey(name))
                .findFirst()
                .orElseThrow();
    }

    /** From now on, a script's SETs hold for it alone. */
    public void isolate(SubmittedScript script, List<Statement> statements, QueryPlanningEnvironment base) {
        isolated.put(script, new IsolatedScriptSettings(statements, defaults, base.settings()));
    }

    /** Has a script be isolated here if it is in another catalog. */
    public void isolateAsIn(Catalog other, SubmittedScript script) {
        Optional.ofNullable(other.isolated.get(script)).ifPresent(own -> isolated.put(script, own));
    }

    /** Forgets that a script which comes again was isolated, and all those of which nothing is left. */
    public void pruneIsolated(SubmittedScript coming) {
        isolated.remove(coming);
        isolated.keySet().retainAll(written().map(StatementWithOrigin::from).collect(Collectors.toSet()));
    }

    public Options defaults() {
        return defaults;
    }

    public boolean isIsolated(SubmittedScript script) {
        return isolated.containsKey(script);
    }

    /** That of a query's statement. */
    public QueryPlanningEnvironment environmentAt(StatementWithOrigin<?> query, QueryPlanningEnvironment base) {
        IsolatedScriptSettings own = isolated.get(query.from());
        return query.from().adapt(own == null ? base.under(settings) : own.at(query.index(), base));
    }

    /**
     * That in which a definition or a declaration is bound for some script.
     *
     * @param reader null if no script uses it
     * @param readers the environment of the statement that uses it
     */
    public QueryPlanningEnvironment environmentOf(
            StatementWithOrigin<?> written, @Nullable SubmittedScript reader, QueryPlanningEnvironment readers) {
        return written.from().adapt(underSettingsOf(written, reader, readers));
    }

    private QueryPlanningEnvironment underSettingsOf(
            StatementWithOrigin<?> written, @Nullable SubmittedScript reader, QueryPlanningEnvironment readers) {
        if (written.from().equals(reader)) {
            return readers;
        }
        IsolatedScriptSettings own = isolated.get(written.from());
        if (own != null) {
            return own.ofDefinition(written.index(), readers);
        }
        IsolatedScriptSettings ofReader = isolated.get(reader);
        return ofReader == null ? readers : ofReader.under(settings, readers);
    }

    /** What scripts that are not isolated have SET. */
    public Options settings() {
        return settings;
    }

    /** Carries out a SET. An earlier one of the same key is forgotten, unless another's value may have been made from it. */
    public void set(StatementWithOrigin<Statement.Setting> set, QueryPlanningEnvironment base) {
        Options.Entry entry = set.statement().entry();
        Options filled = OptionVariableSubstitution.fill(Options.NONE.with(entry), base.under(settings));
        EngineSettings.check(filled, base.plugins());
        settings = settings.with(filled.entries().get(0));
        List<StatementWithOrigin<Statement.Setting>> all = new ArrayList<>(sets);
        all.add(set);
        if (all.stream()
                .noneMatch(each -> OptionVariableSubstitution.isUsedIn(
                        each.statement().entry().value(), entry.key()))) {
            all.subList(0, sets.size())
                    .removeIf(each -> each.statement().entry().key().equalsIgnoreCase(entry.key()));
        }
        sets = all;
    }

    public List<StatementWithOrigin<Statement.Setting>> sets() {
        return sets;
    }

    /** All the statements that it stands on. */
    public Stream<StatementWithOrigin<?>> written() {
        return Stream.<StatementWithOrigin<?>>concat(
                entries().stream()
                        .flatMap(definition -> Stream.<StatementWithOrigin<?>>concat(
                                Stream.of(definition.written), definition.declarations.stream())),
                sets.stream());
    }
}
