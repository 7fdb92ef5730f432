package weir.engine.planner.catalog;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.bind.Declaration;
import weir.api.bind.DeclarationKind;
import weir.api.data.Schema;
import weir.api.load.SheddingDeclarationKind;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.problem.ScriptException;
import weir.api.syntax.Language;
import weir.api.syntax.Name;
import weir.api.syntax.Statement;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.expression.TimeZoneOverride;
import weir.engine.planner.expression.VisibleColumns;
import weir.engine.planner.history.HistoryScan;
import weir.engine.planner.plan.QueryDeclarations;
import weir.engine.planner.plan.RelationOperandFactory;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.relation.BoundRelation;
import weir.engine.planner.relation.RelationInsertionsBinder;
import weir.engine.planner.relation.RelationStreamConversions;
import weir.engine.planner.relation.RelationTemporalForm;
import weir.engine.planner.select.RelationNameScope;
import weir.engine.planner.select.SelectBinder;
import weir.engine.planner.view.MaterializedViewBinder;

/** Binds the catalog's relations as they are named, each once. It serves for as long as the catalog and the settings stay as they are. */
public final class RelationResolver implements RelationNameScope {
    private final Catalog catalog;
    private final @Nullable SubmittedScript reader;
    private final QueryPlanningEnvironment environment;
    private final Set<String> broken;
    private final Map<String, ResolvedRelation> resolvedRelation = new HashMap<>();
    private final Deque<RelationInProgress> underway = new ArrayDeque<>();

    /** Binds what declarations read, which no query's own shedder touches. */
    private RelationResolver plain = this;

    private boolean readsHistory;
    private UnaryOperator<Plan> onEachStream = UnaryOperator.identity();

    /** A relation, the keys of all that it is built on, and the length of the longest chain of those. */
    private record ResolvedRelation(BoundRelation relation, Set<String> uses, int depth) {}

    /** A relation that is being bound. */
    private static final class RelationInProgress {
        final String key;
        final Set<String> uses = new HashSet<>();
        int depth;

        RelationInProgress(String key) {
            this.key = key;
        }
    }

    /**
     * @param reader the script that names them, if any does
     * @param broken the keys of relations whose errors have been reported already
     */
    public RelationResolver(
            Catalog catalog,
            @Nullable SubmittedScript reader,
            QueryPlanningEnvironment environment,
            Set<String> broken) {
        this.reader = reader;
        this.catalog = catalog;
        this.environment = catalog.withFunctions(reader, environment, broken);
        this.broken = broken;
    }

    @Override
    public Collection<String> known() {
        return Stream.concat(
                        catalog.names(kind -> !kind.equals(Catalog.SINK)).stream(),
                        broken.stream().filter(key -> !key.endsWith(Catalog.functionKey(""))))
                .toList();
    }

    @Override
    public BoundRelation relation(Name name) {
        ResolvedRelation found = resolve(name);
        RelationInProgress user = underway.peek();
        if (user != null) {
            user.uses.add(Catalog.key(name.text()));
            user.uses.addAll(found.uses);
            user.depth = Math.max(user.depth, found.depth + 1);
        }
        return found.relation;
    }

    /** Declarations and views are bound anew, so that evidence is read from histories too. */
    @Override
    public BoundRelation history(Name name) {
        if (Scan.under(relation(name).plan()).stream().allMatch(Scan::finite)) {
            throw new ScriptException(
                    name.place(),
                    "only live streams have a history, and '" + name.text() + "' reads none; name it without HISTORY");
        }
        HistoryScan.requireDataFolder("HISTORY(" + name.text() + ")", name.place(), environment);
        var kept = new RelationResolver(catalog, reader, environment, broken);
        kept.readsHistory = true;
        return kept.relation(name);
    }

    /** One for a query, whose streams get its own shedder. */
    public RelationResolver under(QueryDeclarations declarations, String query) {
        Options shedding = declarations.find(SheddingDeclarationKind.NAME).orElse(null);
        if (shedding == null) {
            return this;
        }
        var own = new RelationResolver(catalog, reader, environment, broken);
        own.plain = this;
        own.onEachStream = stream -> declarations.from().isEmpty()
                        || Scan.under(stream).get(0).name().equalsIgnoreCase(declarations.from())
                ? environment
                        .plugins()
                        .shedding(shedding.place())
                        .declareForQuery(stream, shedding, query, new PluginBinderContext(environment))
                : stream;
        return own;
    }

    public static boolean isShedding(StatementWithOrigin<Statement.Declare> written) {
        return written.statement().kind().is(SheddingDeclarationKind.NAME);
    }

    /** Whether one relation is built on another. One that no longer binds, for a broken ontology say, holds nothing up. */
    public boolean uses(Name user, Name used) {
        try {
            return resolve(user).uses.contains(Catalog.key(used.text()));
        } catch (ScriptException unbound) {
            return false;
        }
    }

    /** Forgets a relation that has changed, and all that are built on it. */
    public void forget(Name name) {
        String key = Catalog.key(name.text());
        resolvedRelation.remove(key);
        resolvedRelation.values().removeIf(relation -> relation.uses.contains(key));
    }

    private ResolvedRelation resolve(Name name) {
        String key = Catalog.key(name.text());
        if (broken.contains(key)) {
            throw new ScriptException(List.of());
        }
        ResolvedRelation known = resolvedRelation.get(key);
        if (known != null) {
            return known;
        }
        Catalog.CatalogEntry definition = catalog.find(key)
                .orElseThrow(
                        () -> ScriptException.unknown(name.place(), "stream, table or view", name.text(), known()));
        if (underway.stream().anyMatch(binding -> binding.key.equals(key))) {
            throw new ScriptException(
                    name.place(), "'" + name.text() + "' is built on itself; give the new relation another name");
        }
        var binding = new RelationInProgress(key);
        underway.push(binding);
        try {
            BoundRelation relation = declared(definition, undeclared(definition, name));
            if (binding.depth > environment.settings().integer(Language.MAX_NESTING)) {
                throw new ScriptException(
                        name.place(),
                        "views are built on each other deeper than max_nesting allows; flatten them, or raise it with SET");
            }
            var result = new ResolvedRelation(relation, binding.uses, binding.depth);
            resolvedRelation.put(key, result);
            return result;
        } finally {
            underway.pop();
        }
    }

    private BoundRelation undeclared(Catalog.CatalogEntry definition, Name name) {
        Statement statement = definition.written().statement();
        QueryPlanningEnvironment own = catalog.environmentOf(definition.written(), reader, environment);
        var scans = new CreateStreamOrTableBinder(own, definition.written().folder());
        if (statement instanceof Statement.CreateStream stream) {
            BoundRelation live = withZone(scans.stream(stream), own);
            return readsHistory ? historyOf(live) : live;
        }
        if (statement instanceof Statement.CreateTable table) {
            return withZone(scans.table(table), own);
        }
        if (statement instanceof Statement.CreateMaterializedView view) {
            return new MaterializedViewBinder(statingOtherZone(own), this)
                    .bind(view, OptionVariableSubstitution.fill(view.options(), own));
        }
        if (statement instanceof Statement.CreateView view) {
            return new SelectBinder(statingOtherZone(own), this).nested(view.select());
        }
        throw new ScriptException(
                name.place(), "'" + name.text() + "' is a sink, which cannot be read; write to it with INSERT INTO");
    }

    private static BoundRelation historyOf(BoundRelation stream) {
        Plan kept = HistoryScan.of(stream.plan());
        return stream.with(kept)
                .with(new RelationTemporalForm.StreamForm(
                        Objects.requireNonNullElse(Scan.of(kept).slack(), 0L)));
    }

    private BoundRelation withZone(BoundRelation scan, QueryPlanningEnvironment own) {
        return own.zone().equals(environment.zone())
                ? scan
                : scan.with(TimeZoneOverride.onScan(scan.plan(), own.zone()));
    }

    private QueryPlanningEnvironment statingOtherZone(QueryPlanningEnvironment own) {
        return own.zone().equals(environment.zone()) ? own : own.statingZone();
    }

    private BoundRelation declared(Catalog.CatalogEntry definition, BoundRelation undeclared) {
        if (undeclared.form() instanceof RelationTemporalForm.ContinuousForm
                && !definition.declarations().isEmpty()) {
            var insertions = new RelationInsertionsBinder(undeclared);
            return insertions.withRetractions(declared(definition, insertions.stream()));
        }
        BoundRelation relation = undeclared;
        // Shedding comes last, since it reads the columns that the others add.
        for (StatementWithOrigin<Statement.Declare> written : definition.declarations().stream()
                .filter(written -> !readsHistory || !isShedding(written))
                .sorted(Comparator.comparing(RelationResolver::isShedding))
                .toList()) {
            Statement.Declare declare = written.statement();
            DeclarationKind kind = environment.plugins().named(ExtensionPoint.DECLARATION, declare.kind());
            QueryPlanningEnvironment own = statingOtherZone(catalog.environmentOf(written, reader, environment));
            Options options = OptionVariableSubstitution.fill(declare.options(), own);
            options.check(kind.describe().parameters());
            Name from = declare.from();
            var declaration = new Declaration(
                    declare.kind(),
                    RelationOperandFactory.of(declare.relation(), relation.plan()),
                    declare.columns(),
                    from == null
                            ? null
                            : RelationOperandFactory.of(
                                    from,
                                    RelationStreamConversions.asStream(plain.relation(from))
                                            .plan()),
                    options,
                    written.folder());
            Plan wrapped = kind.declare(declaration, new PluginBinderContext(own));
            Schema before = relation.plan().schema();
            VisibleColumns added = VisibleColumns.of(wrapped.schema())
                    .keep(entry -> !before.has(entry.name()) && !isShedding(written));
            relation = new BoundRelation(wrapped, relation.scope().plus(added), relation.form());
        }
        return definition.written().statement() instanceof Statement.CreateStream
                ? relation.with(onEachStream.apply(relation.plan()))
                : relation;
    }
}
