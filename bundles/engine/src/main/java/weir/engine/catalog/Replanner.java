package weir.engine.catalog;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import weir.api.bind.DeclarationKind;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.syntax.PlanAs;
import weir.api.syntax.Select;
import weir.api.syntax.Statement;
import weir.engine.load.Terms;
import weir.engine.plan.OutdatedLabels;
import weir.engine.plan.PlannedQuery;
import weir.engine.plan.Planner;
import weir.engine.plugins.Environment;
import weir.engine.plugins.ExtensionPoint;
import weir.engine.select.SelectBinder;
import weir.engine.shed.Windows;

/** Plans queries again under the declarations that they follow, as a catalog now has them. All else stays as it was. */
public final class Replanner {
    private final Catalog catalog;
    private final Cause cause;
    private final Map<String, Terms> terms;
    private final List<PlannedQuery> peers;
    private final Map<List<Object>, Resolver> resolvers = new HashMap<>();

    /** What may have changed. */
    public enum Cause {
        /** Shedding and QoS, which hold for a whole script wherever they stand in it. */
        OVERLOAD,
        DECLARATIONS,
        /** Also a declaration that is written as before, since its files may have. */
        FILES
    }

    /** A query's new plan, and what it was made from. */
    public record Replanned(PlannedQuery query, Recipe recipe) {}

    /**
     * @param terms the new ones of some queries, by the keys of their names
     * @param peers all the queries that run or are about to
     */
    public Replanner(Catalog catalog, Cause cause, Map<String, Terms> terms, List<PlannedQuery> peers) {
        this.catalog = catalog;
        this.cause = cause;
        this.terms = terms;
        this.peers = peers;
    }

    /** Empty if the plan would be the same. */
    public Optional<Replanned> replan(PlannedQuery query, Recipe recipe) {
        Catalog revised = recipe.definitions().definitionsAlone();
        Terms own = terms.get(Catalog.key(query.name()));
        boolean mayDiffer = revise(revised, recipe.submission(), query.environment())
                || own != null
                || (cause == Cause.FILES && OutdatedLabels.areIn(query.plan()));
        Planner.Planned planned = mayDiffer
                ? plan(query, recipe, revised, own == null ? Terms.of(query.plan()) : own)
                : new Planner.Planned(query.plan(), query.rewrites());
        Plan plan = Windows.fitted(planned.plan(), peers, query.environment());
        return plan.equals(query.plan())
                ? Optional.empty()
                : Optional.of(new Replanned(
                        query.replanned(new Planner.Planned(plan, planned.rewrites())),
                        new Recipe(recipe.written(), revised)));
    }

    /** Tells whether a plan may differ for it. Of the declarations that are dropped, queries follow shedding alone. */
    private boolean revise(Catalog revised, Submission script, Environment environment) {
        Predicate<Written<Statement.Declare>> sheds = Resolver::isShedding;
        Predicate<Written<Statement.Declare>> isFollowed = sheds.negate()
                .and(written -> cause != Cause.OVERLOAD
                        && environment
                                .plugins()
                                .find(
                                        ExtensionPoint.DECLARATION,
                                        written.statement().kind().text())
                                .filter(DeclarationKind::isFollowed)
                                .isPresent());
        boolean mayDiffer = false;
        for (Catalog.Definition then : revised.definitions()) {
            List<Written<Statement.Declare>> now = catalog.find(then.name().text())
                    .map(Catalog.Definition::declarations)
                    .orElse(then.declarations());
            List<Written<Statement.Declare>> followed =
                    now.stream().filter(isFollowed).toList();
            Catalog.Definition next = then.with(replaced(
                    followed.isEmpty() ? then.declarations() : replaced(then.declarations(), isFollowed, followed),
                    sheds,
                    now.stream().filter(sheds).toList()));
            mayDiffer |= (cause == Cause.FILES && !followed.isEmpty()) || !next.equals(then);
            revised.put(next);
            next.declarations().stream()
                    .filter(declared -> !then.declarations().contains(declared)
                            && !declared.from().equals(script))
                    .forEach(declared -> revised.isolateAsIn(catalog, declared.from()));
        }
        return mayDiffer;
    }

    private Planner.Planned plan(PlannedQuery query, Recipe recipe, Catalog revised, Terms own) {
        Select select = recipe.select();
        // The state of version 1.0 fits only its own joins and subqueries. Labels are added by rewrites, which are
        // today's.
        Environment environment =
                OutdatedLabels.areIn(query.plan()) ? asVersion1(query.environment()) : query.environment();
        Resolver resolver = resolvers.computeIfAbsent(
                List.of(
                        recipe.submission(),
                        revised.definitions(),
                        environment.settings().toMap()),
                unused -> new Resolver(revised, recipe.submission(), environment, Set.of()));
        Planner.Planned planned = new Planner(query.environment())
                .plan(new SelectBinder(environment, resolver.under(own, query.name())).query(select), select.place());
        QueryTerms.check(own, query.name(), planned.plan());
        return new Planner.Planned(own.on(planned.plan()), planned.rewrites());
    }

    private static Environment asVersion1(Environment environment) {
        return environment.with(environment
                .settings()
                .with(new Options.Entry(PlanAs.SETTING.name(), Place.NOWHERE, PlanAs.VERSION_1, Place.NOWHERE)));
    }

    /** The new ones stand where the first old one did, since a later declaration may build on them. */
    private static <T> List<T> replaced(List<T> all, Predicate<T> isOld, List<T> others) {
        var kept = new ArrayList<>(all.stream().filter(isOld.negate()).toList());
        kept.addAll((int) all.stream().takeWhile(isOld.negate()).count(), others);
        return kept;
    }
}
