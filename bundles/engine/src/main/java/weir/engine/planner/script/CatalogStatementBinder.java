package weir.engine.planner.script;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import weir.api.data.Schema;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.syntax.Select;
import weir.api.syntax.Statement;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.catalog.OptionVariableSubstitution;
import weir.engine.planner.catalog.RelationResolver;
import weir.engine.planner.catalog.StatementWithOrigin;
import weir.engine.planner.catalog.SubmittedScript;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.expression.ScriptFunctionBinder;
import weir.engine.planner.expression.TermBinder;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.PluginRegistrySnapshot;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.relation.BoundRelation;
import weir.engine.planner.select.RelationNameScope;
import weir.engine.planner.select.SelectBinder;
import weir.engine.planner.view.MaterializedViewBinder;
import weir.engine.planner.view.ViewScan;

/** Carries out one script's statements on settings, streams, tables, views and sinks, and binds names as they then stand. */
final class CatalogStatementBinder {

    private final SubmittedScript script;
    private final Catalog catalog;
    private final QueryPlanningEnvironment base;
    private final Set<String> broken = new HashSet<>();

    /** Takes the SETs: the catalog itself, unless the script is isolated. */
    private Catalog setIn;

    private QueryPlanningEnvironment environment;
    private RelationResolver resolver;

    CatalogStatementBinder(SubmittedScript script, Catalog catalog, QueryPlanningEnvironment base) {
        this.script = script;
        setIn = catalog;
        this.catalog = catalog;
        this.base = base;
        environment = base.under(catalog.settings());
        resolver = new RelationResolver(catalog, script, environment, broken);
    }

    /** Parses the script. It comes before any statement is carried out. */
    List<Statement> begin(boolean isolated) {
        catalog.pruneIsolated(script);
        setIn = isolated ? new Catalog(catalog.defaults()) : catalog;
        refresh();
        List<Statement> statements = script.statements(environment.plugins(), environment.settings());
        if (isolated) {
            catalog.isolate(script, statements, base);
        }
        return statements;
    }

    /** With the settings so far. */
    QueryPlanningEnvironment environment() {
        return environment;
    }

    /** @param running gives the query of a name. A view that one keeps has its columns, and so need not be bound again for each look-up */
    Plan bind(Select select, Function<Name, Optional<PlannedQuery>> running) {
        var names = new RelationNameScope() {
            @Override
            public BoundRelation history(Name name) {
                return resolver.history(name);
            }

            @Override
            public BoundRelation relation(Name name) {
                return running.apply(name)
                        .flatMap(MaterializedViewBinder::rowsKeptBy)
                        .orElseGet(() -> resolver.relation(name));
            }

            @Override
            public Collection<String> known() {
                return resolver.known();
            }
        };
        return new SelectBinder(environment, names).query(select);
    }

    SinkDefinition sink(Name name) {
        if (broken.contains(Catalog.key(name.text()))) {
            throw new ScriptException(List.of());
        }
        return catalog.find(name.text())
                .filter(definition -> definition.kind().equals(Catalog.SINK))
                .map(definition -> definition.asSink(catalog.environmentOf(definition.written(), script, environment)))
                .orElseThrow(() -> ScriptException.unknown(
                        name.place(), Catalog.SINK, name.text(), catalog.names(Catalog.SINK::equals)));
    }

    /** Whether a materialized view reads live streams, so that a query must keep its rows. */
    boolean isLiveView(Name name) {
        return ViewScan.namesIn(resolver.relation(name).plan()).stream().anyMatch(name::is);
    }

    boolean isRelation(Name name) {
        return catalog.find(name.text())
                .filter(known -> !known.kind().equals(Catalog.SINK))
                .isPresent();
    }

    void set(StatementWithOrigin<Statement.Setting> set) {
        Options.Entry entry = set.statement().entry();
        List<String> known = EngineSettings.known(base.plugins()).stream()
                .map(Parameter::name)
                .toList();
        if (known.stream().noneMatch(entry.key()::equalsIgnoreCase)
                && !OptionVariableSubstitution.isUsedIn(script.script().text(), entry.key())) {
            throw PluginRegistrySnapshot.unknown("setting", new Name(entry.key(), entry.keyPlace()), known);
        }
        setIn.set(set, base);
        refresh();
    }

    /** Takes the settings and the functions as they now stand. */
    private void refresh() {
        environment = catalog.withFunctions(script, base.under(setIn.settings()), broken);
        resolver = new RelationResolver(catalog, script, environment, broken);
    }

    void define(String kind, Name name, boolean replace, StatementWithOrigin<?> written) {
        Optional<Catalog.CatalogEntry> earlier = catalog.find(name.text());
        requireFree(earlier, kind, name, replace);
        broken.remove(Catalog.key(name.text()));
        change(new Catalog.CatalogEntry(
                kind,
                name,
                written,
                earlier.map(Catalog.CatalogEntry::declarations).orElse(List.of())));
    }

    void defineFunction(String kind, Name name, boolean replace, StatementWithOrigin<?> written) {
        if (TermBinder.isBuiltIn(name, environment)) {
            throw new ScriptException(
                    name.place(), "there is a built-in function called '" + name.text() + "'; choose another name");
        }
        requireFree(catalog.findFunction(name.text()), kind, name, replace);
        broken.remove(Catalog.functionKey(name.text()));
        catalog.put(new Catalog.CatalogEntry(kind, name, written, List.of()));
        refresh();
        try {
            ScriptFunctionBinder.check(name, environment);
        } catch (ScriptException wrong) {
            broken.add(Catalog.functionKey(name.text()));
            refresh();
            throw wrong;
        }
    }

    void dropFunction(Name name) {
        Catalog.CatalogEntry function = catalog.findFunction(name.text()).orElseThrow();
        List<Catalog.CatalogEntry> others = catalog.entries().stream()
                .filter(other -> !other.equals(function) && binds(other))
                .toList();
        catalog.removeFunction(name.text());
        refresh();
        for (Catalog.CatalogEntry other : others) {
            if (!binds(other)) {
                catalog.put(function);
                refresh();
                throw new ScriptException(
                        name.place(),
                        "'" + other.name().text() + "' is built on '" + name.text() + "'; drop that first");
            }
        }
    }

    private boolean binds(Catalog.CatalogEntry definition) {
        try {
            switch (definition.kind()) {
                case Catalog.SINK -> {}
                case Catalog.FUNCTION, Catalog.AGGREGATE -> ScriptFunctionBinder.check(definition.name(), environment);
                default -> resolver.relation(definition.name());
            }
            return true;
        } catch (ScriptException unbound) {
            return false;
        }
    }

    private static void requireFree(Optional<Catalog.CatalogEntry> earlier, String kind, Name name, boolean replace) {
        if (earlier.isPresent() && !(replace && earlier.get().kind().equals(kind))) {
            throw new ScriptException(
                    name.place(),
                    (earlier.get().kind().equals(Catalog.AGGREGATE) ? "there is an " : "there is a ")
                            + earlier.get().kind() + " called '" + name.text() + "' already; choose another name"
                            + (earlier.get().kind().equals(kind)
                                    ? ", or use CREATE OR REPLACE"
                                    : ", or DROP it first"));
        }
    }

    void declare(StatementWithOrigin<Statement.Declare> written) {
        Statement.Declare declare = written.statement();
        Catalog.CatalogEntry definition = declaredOn(declare.relation(), declare.replace());
        var declarations =
                new ArrayList<>(declare.replace() ? without(definition, declare.kind()) : definition.declarations());
        declarations.add(written);
        change(definition.with(declarations));
    }

    void undeclare(Statement.Undeclare undeclare) {
        Catalog.CatalogEntry definition = declaredOn(undeclare.relation(), true);
        List<StatementWithOrigin<Statement.Declare>> left = without(definition, undeclare.kind());
        if (left.size() == definition.declarations().size() && !undeclare.ifExists()) {
            environment.plugins().named(ExtensionPoint.DECLARATION, undeclare.kind());
            throw new ScriptException(
                    undeclare.kind().place(),
                    definition.name().text() + " has no " + undeclare.kind().text()
                            + " to drop; DROP ... IF EXISTS passes over that");
        }
        change(definition.with(left));
    }

    void drop(Name name) {
        for (String other : catalog.names(kind -> !kind.equals(Catalog.SINK))) {
            if (!name.is(other) && resolver.uses(new Name(other, name.place()), name)) {
                throw new ScriptException(
                        name.place(), "'" + other + "' is built on '" + name.text() + "'; drop that first");
            }
        }
        catalog.remove(name.text());
        resolver.forget(name);
    }

    /** @param mends whether the statement takes declarations away, so that it must work even if one of those no longer binds */
    private Catalog.CatalogEntry declaredOn(Name relation, boolean mends) {
        if (!mends || !isRelation(relation) || broken.contains(Catalog.key(relation.text()))) {
            resolver.relation(relation);
        }
        return catalog.find(relation.text()).orElseThrow();
    }

    private static List<StatementWithOrigin<Statement.Declare>> without(Catalog.CatalogEntry definition, Name kind) {
        return definition.declarations().stream()
                .filter(written -> !written.statement().kind().is(kind.text()))
                .toList();
    }

    /** Puts a definition in the catalog and binds it. One that fails is marked, so that its users add no errors of their own. */
    private void change(Catalog.CatalogEntry definition) {
        catalog.put(definition);
        resolver.forget(definition.name());
        try {
            if (definition.kind().equals(Catalog.SINK)) {
                definition.asSink(environment).check(environment, Schema.EMPTY, false);
            } else {
                resolver.relation(definition.name());
            }
        } catch (ScriptException wrong) {
            broken.add(Catalog.key(definition.name().text()));
            throw wrong;
        }
    }
}
