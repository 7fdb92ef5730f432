package weir.engine.catalog;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import weir.api.bind.DeclarationKind;
import weir.api.syntax.Statement;
import weir.engine.plan.PlannedQuery;
import weir.engine.plan.Planner;
import weir.engine.plugins.Environment;
import weir.engine.plugins.ExtensionPoint;
import weir.engine.select.SelectBinder;

/** Plans running queries again under the declarations that they follow, as a catalog now has them. All else stays as it was. */
public final class Replanner {
    private final Catalog catalog;
    private final boolean rereads;
    private final Map<List<Object>, Resolver> resolvers = new HashMap<>();

    /** A query's new plan, and what it was made from. */
    public record Replanned(PlannedQuery query, Recipe recipe) {}

    /** @param rereads whether a declaration that is written as before may have changed, since its files may have */
    public Replanner(Catalog catalog, boolean rereads) {
        this.catalog = catalog;
        this.rereads = rereads;
    }

    /** Empty if the plan would be the same. */
    public Optional<Replanned> replan(PlannedQuery query, Recipe recipe) {
        Environment environment = query.environment();
        Predicate<Written<Statement.Declare>> isFollowed = written -> environment
                .plugins()
                .find(ExtensionPoint.DECLARATION, written.statement().kind().text())
                .filter(DeclarationKind::isFollowed)
                .isPresent();
        Catalog revised = recipe.definitions().definitionsAlone();
        boolean mayDiffer = false;
        for (Catalog.Definition then : recipe.definitions().definitions()) {
            List<Written<Statement.Declare>> now =
                    catalog.find(then.name().text()).map(Catalog.Definition::declarations).orElse(List.of()).stream()
                            .filter(isFollowed)
                            .toList();
            if (!now.isEmpty()) {
                Catalog.Definition next = then.with(replaced(then.declarations(), isFollowed, now));
                mayDiffer |= rereads || !next.equals(then);
                revised.put(next);
            }
        }
        if (!mayDiffer) {
            return Optional.empty();
        }
        Resolver resolver = resolvers.computeIfAbsent(
                List.of(revised.definitions(), environment.settings().toMap()),
                unused -> new Resolver(revised, environment, Set.of()));
        Planner.Planned planned = new Planner(environment)
                .plan(
                        new SelectBinder(environment, resolver).query(recipe.select()),
                        recipe.select().place());
        return planned.plan().equals(query.plan())
                ? Optional.empty()
                : Optional.of(new Replanned(query.replanned(planned), new Recipe(recipe.written(), revised)));
    }

    /** The new ones stand where the first old one did, since a later declaration may build on them. */
    private static <T> List<T> replaced(List<T> all, Predicate<T> isOld, List<T> others) {
        var kept = new ArrayList<>(all.stream().filter(isOld.negate()).toList());
        kept.addAll((int) all.stream().takeWhile(isOld.negate()).count(), others);
        return kept;
    }
}
