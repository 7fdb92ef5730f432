package weir.engine.catalog;

import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.algebra.Scan;
import weir.api.problem.ScriptException;
import weir.api.syntax.Select;
import weir.api.syntax.Statement;
import weir.engine.expression.StatedZone;
import weir.engine.load.Terms;
import weir.engine.plan.PlannedQuery;
import weir.engine.plugins.Environment;
import weir.engine.plugins.ExtensionPoint;
import weir.engine.plugins.Usage;
import weir.engine.select.SelectBinder;

/** What a query was planned from: its statement, and the definitions and settings as they were then. */
public final class Recipe {
    private final Written<Statement.CreateQuery> written;
    private final Catalog definitions;

    Recipe(Written<Statement.CreateQuery> written, Catalog definitions) {
        this.written = written;
        this.definitions = definitions;
    }

    public Submission submission() {
        return written.from();
    }

    /**
     * The bundles without which the query could not be planned again, nor its scripts be read at a restart. It binds the query to learn them.
     *
     * @param bundleOf gives the symbolic name of a class's bundle
     */
    public Set<String> bundles(PlannedQuery query, Function<Class<?>, String> bundleOf) {
        Environment quiet = query.environment().quiet();
        Usage usage = quiet.newUsage();
        Environment noting = quiet.noting(usage);
        query.rewrites().forEach(rewrite -> noting.plugins().find(ExtensionPoint.REWRITE, rewrite));
        try {
            Stream.concat(Stream.of(written), definitions.written())
                    .forEach(statement -> statement.from().language(noting.plugins()));
            Resolver resolver = new Resolver(definitions, submission(), noting, Set.of());
            var unused = new SelectBinder(noting, resolver.under(Terms.of(query.plan()), query.name())).query(select());
        } catch (ScriptException unbound) {
            // Something that it needs has gone already. What was looked up before that still counts.
        }
        return Stream.concat(
                        usage.needs().values().stream(),
                        usage.services().stream().map(bundleOf))
                .collect(Collectors.toSet());
    }

    /** Whether a catalog defines a stream that the query reads in another way, so that the two could not share a connection. */
    public boolean isOutdated(PlannedQuery query, Scan stream, Catalog catalog) {
        Environment quiet = query.environment().quiet();
        var resolver = new Resolver(catalog, submission(), quiet, Set.of());
        try {
            return catalog.find(stream.name())
                    .filter(definition -> Scan.under(
                                    resolver.relation(definition.name()).plan())
                            .stream()
                            .map(scan -> StatedZone.stated(scan, quiet))
                            .noneMatch(StatedZone.stated(stream, quiet)::equals))
                    .isPresent();
        } catch (ScriptException unbound) {
            return false;
        }
    }

    Written<Statement.CreateQuery> written() {
        return written;
    }

    Select select() {
        return written.statement().select();
    }

    Catalog definitions() {
        return definitions;
    }
}
