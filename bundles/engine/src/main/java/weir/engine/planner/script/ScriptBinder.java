package weir.engine.planner.script;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import weir.api.load.SheddingDeclarationKind;
import weir.api.problem.Place;
import weir.api.problem.Problem;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.syntax.Statement;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.catalog.StatementWithOrigin;
import weir.engine.planner.catalog.SubmittedScript;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.view.MaterializedViewBinder;

/** Carries out a script's statements against a catalog. It goes on after an error, so as to find all that it can. */
public final class ScriptBinder {
    private static final String QUERY = "query";
    private static final String VIEW = "view";

    private final SubmittedScript script;
    private final Catalog catalog;
    private final CatalogStatementBinder definitions;
    private final QueryStatementBinder queries;
    private boolean declares;

    /**
     * @param catalog is changed, even by a script that fails
     * @param base its settings win over the catalog's
     * @param running the queries that run, by the keys of their names
     */
    public ScriptBinder(
            SubmittedScript script,
            Catalog catalog,
            QueryPlanningEnvironment base,
            Map<String, QueryReplanner.ReplannedQuery> running) {
        this.script = script;
        this.catalog = catalog;
        definitions = new CatalogStatementBinder(script, catalog, base);
        queries = new QueryStatementBinder(script.script(), catalog, definitions, running);
    }

    /** Binds the script, isolated, in the place of the last one of its name. What others declared on that one's relations is put back afterwards. */
    public BoundScript rebind() {
        queries.replaceLastVersion();
        Map<String, List<StatementWithOrigin<Statement.Declare>>> orphans =
                catalog.withdraw(script.script().name());
        carryOutAll(true);
        orphans.forEach(catalog::redeclare);
        catalog.noteDeployed(script);
        return queries.outcome(
                orphans.values().stream().allMatch(List::isEmpty)
                        ? QueryReplanner.ReplanCause.OVERLOAD
                        : QueryReplanner.ReplanCause.DECLARATIONS,
                declares);
    }

    /** @param isolated whether its SETs end with it, and those of others do not hold for it */
    public BoundScript bind(boolean isolated) {
        carryOutAll(isolated);
        return queries.outcome(QueryReplanner.ReplanCause.OVERLOAD, declares);
    }

    private void carryOutAll(boolean isolated) {
        try {
            var problems = new LinkedHashSet<Problem>();
            List<Statement> statements = definitions.begin(isolated);
            for (int index = 0; index < statements.size(); index++) {
                try {
                    carryOut(new StatementWithOrigin<>(statements.get(index), script, index));
                } catch (ScriptException wrong) {
                    problems.addAll(wrong.problems());
                }
            }
            if (!problems.isEmpty()) {
                throw new ScriptException(List.copyOf(problems));
            }
        } catch (StackOverflowError tooDeep) {
            throw new ScriptException(
                    script.start(), "this script nests too deeply to be planned, even within max_nesting; flatten it");
        }
        List<String> sources = catalog.names(kind -> kind.equals("stream") || kind.equals("table"));
        for (String input : script.inputs().keySet()) {
            if (sources.stream().noneMatch(input::equalsIgnoreCase)) {
                throw ScriptException.unknown(Place.NOWHERE, "input", input, sources);
            }
        }
    }

    private void carryOut(StatementWithOrigin<?> written) {
        Statement statement = written.statement();
        if (statement instanceof Statement.Setting) {
            definitions.set(written.as(Statement.Setting.class));
        } else if (statement instanceof Statement.CreateStream stream) {
            definitions.define("stream", stream.name(), stream.replace(), written);
        } else if (statement instanceof Statement.CreateTable table) {
            definitions.define("table", table.name(), table.replace(), written);
        } else if (statement instanceof Statement.CreateView view) {
            definitions.define(VIEW, view.name(), view.replace(), written);
        } else if (statement instanceof Statement.CreateMaterializedView) {
            materialize(written.as(Statement.CreateMaterializedView.class));
        } else if (statement instanceof Statement.CreateFunction function) {
            definitions.defineFunction(Catalog.FUNCTION, function.name(), function.replace(), written);
        } else if (statement instanceof Statement.CreateAggregate aggregate) {
            definitions.defineFunction(Catalog.AGGREGATE, aggregate.name(), aggregate.replace(), written);
        } else if (statement instanceof Statement.CreateSink sink) {
            definitions.define(Catalog.SINK, sink.name(), sink.replace(), written);
        } else if (statement instanceof Statement.CreateQuery query) {
            Optional.ofNullable(query.name()).ifPresent(this::requirePlainQuery);
            queries.plan(written.as(Statement.CreateQuery.class));
        } else if (statement instanceof Statement.Declare) {
            declare(written.as(Statement.Declare.class));
        } else if (statement instanceof Statement.Undeclare undeclare) {
            undeclare(undeclare);
        } else {
            drop((Statement.Drop) statement);
        }
    }

    private void materialize(StatementWithOrigin<Statement.CreateMaterializedView> written) {
        Statement.CreateMaterializedView view = written.statement();
        Name name = view.name();
        boolean wasKept = isKeptView(name);
        if (!wasKept && catalog.queries().contains(Catalog.key(name.text()))) {
            throw new ScriptException(
                    name.place(),
                    "there is a query called '" + name.text() + "' already; choose another name, or DROP it first");
        }
        definitions.define(Catalog.MATERIALIZED_VIEW, name, view.replace(), written);
        if (wasKept) {
            queries.drop(name.text());
        }
        if (definitions.isLiveView(name)) {
            queries.planView(written);
        }
    }

    /** Whether it is a materialized view with a query. */
    private boolean isKeptView(Name name) {
        return catalog.queries().contains(Catalog.key(name.text()))
                && catalog.names(Catalog.MATERIALIZED_VIEW::equals).stream().anyMatch(name::is);
    }

    private void requirePlainQuery(Name name) {
        if (catalog.names(Catalog.MATERIALIZED_VIEW::equals).stream().anyMatch(name::is)) {
            throw MaterializedViewBinder.isNoPlainQuery(name);
        }
    }

    private void declare(StatementWithOrigin<Statement.Declare> written) {
        Statement.Declare declare = written.statement();
        QueryPlanningEnvironment environment = definitions.environment();
        declares = true;
        environment.plugins().named(ExtensionPoint.DECLARATION, declare.kind());
        if (isOnQuery(declare.kind(), declare.relation())) {
            queries.amend(
                    declare.relation(), earlier -> QueryDeclarationBinder.declared(earlier, declare, environment));
        } else if (isForQueriesAlone(declare.kind())
                && catalog.find(declare.relation().text()).isEmpty()) {
            throw ScriptException.unknown(
                    declare.relation().place(), QUERY, declare.relation().text(), catalog.queries());
        } else {
            definitions.declare(written);
        }
    }

    private void undeclare(Statement.Undeclare undeclare) {
        declares |= QueryDeclarationBinder.takes(undeclare.kind(), definitions.environment());
        if (isOnQuery(undeclare.kind(), undeclare.relation())) {
            queries.amend(undeclare.relation(), earlier -> QueryDeclarationBinder.undeclared(earlier, undeclare));
        } else {
            definitions.undeclare(undeclare);
        }
    }

    /** A relation goes before a query of the same name. */
    private boolean isOnQuery(Name kind, Name name) {
        return QueryDeclarationBinder.takes(kind, definitions.environment())
                && catalog.queries().contains(Catalog.key(name.text()))
                && (isForQueriesAlone(kind) || !definitions.isRelation(name));
    }

    private boolean isForQueriesAlone(Name kind) {
        return !kind.is(SheddingDeclarationKind.NAME) && QueryDeclarationBinder.takes(kind, definitions.environment());
    }

    private void drop(Statement.Drop drop) {
        Name name = drop.name();
        String kind = Catalog.key(drop.kind().text());
        boolean isFunction = kind.equals(Catalog.FUNCTION) || kind.equals(Catalog.AGGREGATE);
        List<String> names = kind.equals(QUERY)
                ? List.copyOf(catalog.queries())
                : isFunction
                        ? catalog.functions().stream()
                                .filter(function -> function.kind().equals(kind))
                                .map(function -> function.name().text())
                                .toList()
                        : catalog.names(known ->
                                known.equals(kind) || (kind.equals(VIEW) && known.equals(Catalog.MATERIALIZED_VIEW)));
        if (names.stream().noneMatch(name::is)) {
            if (!drop.ifExists()) {
                throw ScriptException.unknown(name.place(), kind, name.text(), names);
            }
        } else if (isFunction) {
            definitions.dropFunction(name);
        } else if (kind.equals(QUERY)) {
            requirePlainQuery(name);
            queries.drop(name.text());
        } else {
            boolean wasKept = isKeptView(name);
            definitions.drop(name);
            if (wasKept) {
                queries.drop(name.text());
            }
        }
    }
}
