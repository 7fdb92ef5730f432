package weir.engine.catalog;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Changes;
import weir.api.data.Schema;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.Place;
import weir.api.problem.Problem;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.syntax.Script;
import weir.api.syntax.Statement;
import weir.engine.io.SinkDefinition;
import weir.engine.load.Qos;
import weir.engine.load.Terms;
import weir.engine.plan.PlannedQuery;
import weir.engine.plan.Planner;
import weir.engine.plugins.Environment;
import weir.engine.plugins.ExtensionPoint;
import weir.engine.plugins.Plugins;
import weir.engine.plugins.Settings;
import weir.engine.select.SelectBinder;

/** Carries out a script's statements against a catalog. It goes on after an error, so as to find all that it can. */
public final class ScriptBinder {
    static final String SINK = "sink";
    private static final String QUERY = "query";

    private final Script script;
    private final Submission submission;
    private final Catalog catalog;
    private final Environment base;
    private final Map<String, PlannedQuery> queries = new LinkedHashMap<>();
    private final Map<String, Recipe> recipes = new HashMap<>();
    private final List<String> droppedQueries = new ArrayList<>();
    private final Set<String> broken = new HashSet<>();
    private final Map<String, Replanner.Replanned> running;
    private final Map<String, Terms> terms = new HashMap<>();
    private Environment environment;
    private Resolver resolver;
    private boolean declares;

    /** Whether a query must have the same name in the script's next version, wherever it then stands. */
    private boolean namesLast;

    /**
     * @param recipes by the keys of the queries' names
     * @param droppedQueries the names of earlier queries that the script drops or replaces
     * @param declares whether it has a declaration, which running queries may follow
     * @param terms the new ones of running queries, by the keys of their names
     */
    public record Outcome(
            List<PlannedQuery> queries,
            Map<String, Recipe> recipes,
            List<String> droppedQueries,
            boolean declares,
            Map<String, Terms> terms) {
        /** The same, but that some queries are neither dropped nor planned. */
        public Outcome without(Predicate<PlannedQuery> staying) {
            Set<String> kept = queries.stream()
                    .filter(staying)
                    .map(query -> Catalog.key(query.name()))
                    .collect(Collectors.toSet());
            return new Outcome(
                    queries.stream()
                            .filter(query -> !kept.contains(Catalog.key(query.name())))
                            .toList(),
                    recipes,
                    droppedQueries.stream()
                            .filter(name -> !kept.contains(Catalog.key(name)))
                            .toList(),
                    declares,
                    terms);
        }
    }

    /**
     * @param catalog is changed, even by a script that fails
     * @param base its settings win over the catalog's
     * @param running the queries that run, by the keys of their names
     */
    public ScriptBinder(
            Submission submission, Catalog catalog, Environment base, Map<String, Replanner.Replanned> running) {
        this.running = new HashMap<>(running);
        this.submission = submission;
        script = submission.script();
        this.catalog = catalog;
        this.base = base;
        environment = base.under(catalog.settings());
        resolver = new Resolver(catalog, environment, broken);
    }

    /** Binds the script in the place of the last one of its name. What others declared on that one's relations is put back afterwards. */
    public Outcome rebind() {
        namesLast = true;
        catalog.queriesOf(script.name()).forEach(this::dropQuery);
        Map<String, List<Written<Statement.Declare>>> orphans = catalog.withdraw(script.name());
        carryOutAll();
        orphans.forEach(catalog::redeclare);
        catalog.noteDeployed(submission);
        return outcome(
                orphans.values().stream().allMatch(List::isEmpty)
                        ? Replanner.Cause.OVERLOAD
                        : Replanner.Cause.DECLARATIONS);
    }

    public Outcome bind() {
        carryOutAll();
        return outcome(Replanner.Cause.OVERLOAD);
    }

    private void carryOutAll() {
        try {
            var problems = new LinkedHashSet<Problem>();
            List<Statement> statements = submission.statements(environment.plugins(), environment.settings());
            for (int index = 0; index < statements.size(); index++) {
                try {
                    carryOut(new Written<>(statements.get(index), submission, index));
                } catch (ScriptException wrong) {
                    problems.addAll(wrong.problems());
                }
            }
            if (!problems.isEmpty()) {
                throw new ScriptException(List.copyOf(problems));
            }
        } catch (StackOverflowError tooDeep) {
            throw new ScriptException(
                    submission.start(),
                    "this script nests too deeply to be planned, even within max_nesting; flatten it");
        }
        List<String> sources = catalog.names(kind -> kind.equals("stream") || kind.equals("table"));
        for (String input : submission.inputs().keySet()) {
            if (sources.stream().noneMatch(input::equalsIgnoreCase)) {
                throw ScriptException.unknown(Place.NOWHERE, "input", input, sources);
            }
        }
    }

    /** @param cause which of the declarations that came after a query it must follow */
    private Outcome outcome(Replanner.Cause cause) {
        List<PlannedQuery> peers = Stream.concat(
                        running.values().stream().map(Replanner.Replanned::query), queries.values().stream())
                .toList();
        var replanner = new Replanner(catalog, cause, Map.of(), peers);
        for (String key : List.copyOf(queries.keySet())) {
            replanner
                    .replan(requireNonNull(queries.get(key)), requireNonNull(recipes.get(key)))
                    .ifPresent(replanned -> {
                        put(key, replanned);
                        // Running queries may have had no window for their stream's shedder.
                        declares = true;
                    });
        }
        return new Outcome(List.copyOf(queries.values()), recipes, droppedQueries, declares, terms);
    }

    private void put(String key, Replanner.Replanned replanned) {
        queries.put(key, replanned.query());
        recipes.put(key, replanned.recipe());
    }

    /** A relation goes before a query of the same name. */
    private boolean isOnQuery(Name kind, Name name) {
        return QueryTerms.takes(kind)
                && catalog.queries().contains(Catalog.key(name.text()))
                && (kind.is(Qos.KIND)
                        || catalog.find(name.text())
                                .filter(known -> !known.kind().equals(SINK))
                                .isEmpty());
    }

    /** Changes the declarations on a query. One that runs is only tried here, and follows once the script is accepted. */
    private void amend(Name name, UnaryOperator<Terms> change) {
        String key = Catalog.key(name.text());
        PlannedQuery own = queries.get(key);
        Replanner.Replanned known =
                own == null ? running.get(key) : new Replanner.Replanned(own, requireNonNull(recipes.get(key)));
        if (known == null) {
            throw new ScriptException(
                    name.place(),
                    "the query " + name.text() + " does not run; declare this in the script that creates it");
        }
        Terms changed =
                change.apply(terms.getOrDefault(key, Terms.of(known.query().plan())));
        Optional<Replanner.Replanned> replanned = new Replanner(
                        catalog, Replanner.Cause.OVERLOAD, Map.of(key, changed), List.of())
                .replan(known.query(), known.recipe());
        if (own == null) {
            terms.put(key, changed);
        } else {
            replanned.ifPresent(next -> put(key, next));
        }
    }

    private void carryOut(Written<?> written) {
        Statement statement = written.statement();
        if (statement instanceof Statement.Setting) {
            set(written.as(Statement.Setting.class));
        } else if (statement instanceof Statement.CreateStream stream) {
            define("stream", stream.name(), stream.replace(), written);
        } else if (statement instanceof Statement.CreateTable table) {
            define("table", table.name(), table.replace(), written);
        } else if (statement instanceof Statement.CreateView view) {
            define("view", view.name(), view.replace(), written);
        } else if (statement instanceof Statement.CreateSink sink) {
            define(SINK, sink.name(), sink.replace(), written);
        } else if (statement instanceof Statement.CreateQuery) {
            plan(written.as(Statement.CreateQuery.class));
        } else if (statement instanceof Statement.Declare) {
            declare(written.as(Statement.Declare.class));
        } else if (statement instanceof Statement.Undeclare undeclare) {
            undeclare(undeclare);
        } else {
            drop((Statement.Drop) statement);
        }
    }

    private void set(Written<Statement.Setting> set) {
        Options.Entry entry = set.statement().entry();
        List<String> known =
                Settings.known(base.plugins()).stream().map(Parameter::name).toList();
        if (known.stream().noneMatch(entry.key()::equalsIgnoreCase)
                && !Variables.isUsedIn(script.text(), entry.key())) {
            throw Plugins.unknown("setting", new Name(entry.key(), entry.keyPlace()), known);
        }
        catalog.set(set, base);
        environment = base.under(catalog.settings());
        resolver = new Resolver(catalog, environment, broken);
    }

    private void define(String kind, Name name, boolean replace, Written<?> written) {
        Optional<Catalog.Definition> earlier = catalog.find(name.text());
        if (earlier.isPresent() && !(replace && earlier.get().kind().equals(kind))) {
            throw new ScriptException(
                    name.place(),
                    "there is a " + earlier.get().kind() + " called '" + name.text() + "' already; choose another name"
                            + (earlier.get().kind().equals(kind)
                                    ? ", or use CREATE OR REPLACE"
                                    : ", or DROP it first"));
        }
        broken.remove(Catalog.key(name.text()));
        change(new Catalog.Definition(
                kind,
                name,
                written,
                earlier.map(Catalog.Definition::declarations).orElse(List.of())));
    }

    private void declare(Written<Statement.Declare> written) {
        Statement.Declare declare = written.statement();
        declares = true;
        environment.plugins().named(ExtensionPoint.DECLARATION, declare.kind());
        if (isOnQuery(declare.kind(), declare.relation())) {
            amend(declare.relation(), earlier -> QueryTerms.declared(earlier, declare, environment));
            return;
        }
        if (declare.kind().is(Qos.KIND)
                && catalog.find(declare.relation().text()).isEmpty()) {
            throw ScriptException.unknown(
                    declare.relation().place(), QUERY, declare.relation().text(), catalog.queries());
        }
        Catalog.Definition definition = declaredOn(declare.relation(), declare.replace());
        var declarations =
                new ArrayList<>(declare.replace() ? without(definition, declare.kind()) : definition.declarations());
        declarations.add(written);
        change(definition.with(declarations));
    }

    private void undeclare(Statement.Undeclare undeclare) {
        declares |= QueryTerms.takes(undeclare.kind());
        if (isOnQuery(undeclare.kind(), undeclare.relation())) {
            amend(undeclare.relation(), earlier -> QueryTerms.undeclared(earlier, undeclare));
            return;
        }
        Catalog.Definition definition = declaredOn(undeclare.relation(), true);
        List<Written<Statement.Declare>> left = without(definition, undeclare.kind());
        if (left.size() == definition.declarations().size() && !undeclare.ifExists()) {
            environment.plugins().named(ExtensionPoint.DECLARATION, undeclare.kind());
            throw new ScriptException(
                    undeclare.kind().place(),
                    definition.name().text() + " has no " + undeclare.kind().text()
                            + " to drop; DROP ... IF EXISTS passes over that");
        }
        change(definition.with(left));
    }

    /** @param mends whether the statement takes declarations away, so that it must work even if one of those no longer binds */
    private Catalog.Definition declaredOn(Name relation, boolean mends) {
        if (!mends
                || catalog.find(relation.text())
                        .filter(known -> !known.kind().equals(SINK))
                        .isEmpty()
                || broken.contains(Catalog.key(relation.text()))) {
            resolver.relation(relation);
        }
        return catalog.find(relation.text()).orElseThrow();
    }

    private static List<Written<Statement.Declare>> without(Catalog.Definition definition, Name kind) {
        return definition.declarations().stream()
                .filter(written -> !written.statement().kind().is(kind.text()))
                .toList();
    }

    /** Puts a definition in the catalog and binds it. One that fails is marked, so that its users add no errors of their own. */
    private void change(Catalog.Definition definition) {
        catalog.put(definition);
        resolver.forget(definition.name());
        try {
            if (definition.kind().equals(SINK)) {
                definition.asSink(environment).create(environment, Schema.EMPTY, false);
            } else {
                resolver.relation(definition.name());
            }
        } catch (ScriptException wrong) {
            broken.add(Catalog.key(definition.name().text()));
            throw wrong;
        }
    }

    private void drop(Statement.Drop drop) {
        Name name = drop.name();
        String kind = Catalog.key(drop.kind().text());
        List<String> names = kind.equals(QUERY) ? List.copyOf(catalog.queries()) : catalog.names(kind::equals);
        if (names.stream().noneMatch(name::is)) {
            if (drop.ifExists()) {
                return;
            }
            throw ScriptException.unknown(name.place(), kind, name.text(), names);
        }
        if (kind.equals(QUERY)) {
            dropQuery(name.text());
            return;
        }
        for (String other : catalog.names(otherKind -> !otherKind.equals(SINK))) {
            if (!name.is(other) && resolver.uses(new Name(other, name.place()), name)) {
                throw new ScriptException(
                        name.place(), "'" + other + "' is built on '" + name.text() + "'; drop that first");
            }
        }
        catalog.remove(name.text());
        resolver.forget(name);
    }

    private void dropQuery(String name) {
        catalog.forgetQuery(name);
        running.remove(Catalog.key(name));
        terms.remove(Catalog.key(name));
        if (queries.remove(Catalog.key(name)) == null) {
            droppedQueries.add(name);
        }
    }

    private void plan(Written<Statement.CreateQuery> written) {
        Statement.CreateQuery query = written.statement();
        Name given = query.name();
        String name = given != null ? given.text() : nameFor(query.sink());
        if (given != null && catalog.queries().contains(Catalog.key(name))) {
            if (!query.replace()) {
                throw new ScriptException(
                        given.place(),
                        "there is a query called '" + name
                                + "' already; choose another name, or use CREATE OR REPLACE");
            }
            dropQuery(name);
        }
        Plan bound = new SelectBinder(environment, resolver).query(query.select());
        boolean revises =
                bound.input().is(Changes.KIND) && Changes.of(bound.input()).give() == Changes.Give.OP;
        Planner.Planned planned =
                new Planner(environment).plan(bound, query.select().place());
        SinkDefinition sink = query.sink() == null ? null : sinkFor(query.sink(), planned.plan(), revises);
        recipes.put(Catalog.key(name), new Recipe(written, catalog.definitionsAlone()));
        catalog.addQuery(name, script.name());
        queries.put(
                Catalog.key(name),
                new PlannedQuery(name, given != null, planned.plan(), planned.rewrites(), revises, sink, environment));
    }

    private String nameFor(@Nullable Name sink) {
        return namesLast && sink != null && !catalog.queries().contains(Catalog.key(sink.text()))
                ? sink.text()
                : catalog.unusedQueryName("q");
    }

    private SinkDefinition sinkFor(Name name, Plan plan, boolean revises) {
        if (broken.contains(Catalog.key(name.text()))) {
            throw new ScriptException(List.of());
        }
        SinkDefinition sink = catalog.find(name.text())
                .filter(definition -> definition.kind().equals(SINK))
                .map(definition -> definition.asSink(environment))
                .orElseThrow(
                        () -> ScriptException.unknown(name.place(), SINK, name.text(), catalog.names(SINK::equals)));
        for (PlannedQuery other : queries.values()) {
            if (other.sink() != null && other.sink().isSameAs(sink)) {
                throw new ScriptException(
                        name.place(),
                        "the query " + other.name()
                                + " writes there already; combine the two with UNION ALL, or use another sink");
            }
        }
        sink.create(environment, plan.schema(), revises);
        return sink;
    }
}
