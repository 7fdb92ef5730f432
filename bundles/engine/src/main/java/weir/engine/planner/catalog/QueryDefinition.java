package weir.engine.planner.catalog;

import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.algebra.Scan;
import weir.api.problem.ScriptException;
import weir.api.syntax.Select;
import weir.api.syntax.Statement;
import weir.engine.planner.expression.TimeZoneOverride;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plan.QueryDeclarations;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.PluginsUsedByQuery;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.select.SelectBinder;

/** What a query was planned from: its statement, and the definitions and settings as they were then. */
public final class QueryDefinition {
    private final StatementWithOrigin<Statement.CreateQuery> written;
    private final Catalog definitions;

    public QueryDefinition(StatementWithOrigin<Statement.CreateQuery> written, Catalog definitions) {
        this.written = written;
        this.definitions = definitions;
    }

    public SubmittedScript submittedScript() {
        return written.from();
    }

    /**
     * The bundles without which the query could not be planned again, nor its scripts be read at a restart. It binds the query to learn them.
     *
     * @param bundleOf gives the symbolic name of a class's bundle
     */
    public Set<String> bundles(PlannedQuery query, Function<Class<?>, String> bundleOf) {
        QueryPlanningEnvironment quiet = query.environment().quiet();
        PluginsUsedByQuery plugins = quiet.newPlugins();
        QueryPlanningEnvironment noting = quiet.noting(plugins);
        query.rewrites().forEach(rewrite -> noting.plugins().find(ExtensionPoint.REWRITE, rewrite));
        try {
            Stream.concat(Stream.of(written), definitions.written())
                    .forEach(statement -> statement.from().language(noting.plugins()));
            RelationResolver resolver = new RelationResolver(definitions, submittedScript(), noting, Set.of());
            var unused = new SelectBinder(noting, resolver.under(QueryDeclarations.of(query.plan()), query.name()))
                    .query(select());
        } catch (ScriptException unbound) {
            // Something that it needs has gone already. What was looked up before that still counts.
        }
        return Stream.concat(
                        plugins.references().values().stream(),
                        plugins.services().stream().map(bundleOf))
                .collect(Collectors.toSet());
    }

    /** Whether a catalog defines a stream that the query reads in another way, so that the two could not share a connection. */
    public boolean isOutdated(PlannedQuery query, Scan stream, Catalog catalog) {
        QueryPlanningEnvironment quiet = query.environment().quiet();
        var resolver = new RelationResolver(catalog, submittedScript(), quiet, Set.of());
        try {
            return catalog.find(stream.name())
                    .filter(definition -> Scan.under(
                                    resolver.relation(definition.name()).plan())
                            .stream()
                            .map(scan -> TimeZoneOverride.stated(scan, quiet))
                            .noneMatch(TimeZoneOverride.stated(stream, quiet)::equals))
                    .isPresent();
        } catch (ScriptException unbound) {
            return false;
        }
    }

    public StatementWithOrigin<Statement.CreateQuery> written() {
        return written;
    }

    public Select select() {
        return written.statement().select();
    }

    public Catalog definitions() {
        return definitions;
    }
}
