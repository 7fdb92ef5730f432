package weir.completeness.scope;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import weir.api.plan.Parameters;

/** The leaves and times that a result row rests on, as a plan holds them. */
public sealed interface Scope {
    /** That of rows which come from tables alone. */
    static Scope ofTables() {
        return new Together(List.of());
    }

    /**
     * Some leaves of one stream, over a span.
     *
     * @param account the stream's number among the accounts of the step
     * @param from the earliest time that WHERE lets through
     * @param to the first time after those that it does
     * @param rules turn a result's time into the span, in this order
     */
    record Part(int account, Choice leaves, long from, long to, List<TimeRule> rules) implements Scope {}

    /** The scopes of a union's inputs, which add up. */
    record Together(List<Scope> scopes) implements Scope {}

    /** Those of a join's inputs, of which the least proved decides. */
    record Each(List<Scope> scopes) implements Scope {}

    /** That of an operator which declares nothing. */
    record Unknown() implements Scope {}

    default List<Scope> scopes() {
        return List.of();
    }

    default Stream<Part> parts() {
        return this instanceof Part part ? Stream.of(part) : scopes().stream().flatMap(Scope::parts);
    }

    /** Whether an operator that declares nothing has a say. */
    default boolean hasUnknown() {
        return this instanceof Unknown || scopes().stream().anyMatch(Scope::hasUnknown);
    }

    default Scope mapParts(UnaryOperator<Part> change) {
        if (this instanceof Part part) {
            return change.apply(part);
        }
        List<Scope> changed =
                scopes().stream().map(scope -> scope.mapParts(change)).toList();
        return this instanceof Together ? new Together(changed) : this instanceof Each ? new Each(changed) : this;
    }

    /** Whether it may ask about any earlier time, so that no gap can be forgotten. */
    default boolean reachesAllTheWayBack() {
        return parts().flatMap(part -> part.rules.stream())
                .anyMatch(rule -> rule.kind() == TimeRule.Kind.EVER || rule.kind() == TimeRule.Kind.LOOKBACK);
    }

    default Parameters parameters() {
        if (this instanceof Part part) {
            return Parameters.NONE
                    .with("is", "part")
                    .with("account", (long) part.account)
                    .with("leaves", part.leaves.parameters())
                    .with("from", part.from)
                    .with("to", part.to)
                    .with("rules", part.rules.stream().map(TimeRule::parameters).toList());
        }
        return Parameters.NONE
                .with("is", this instanceof Together ? "together" : this instanceof Each ? "each" : "unknown")
                .with("scopes", scopes().stream().map(Scope::parameters).toList());
    }

    static Scope of(Parameters parameters) {
        List<Scope> scopes = parameters.list("scopes", Parameters.class).stream()
                .map(Scope::of)
                .toList();
        return switch (parameters.text("is")) {
            case "part" ->
                new Part(
                        (int) parameters.integer("account"),
                        Choice.of(parameters.get("leaves", Parameters.class)),
                        parameters.integer("from"),
                        parameters.integer("to"),
                        parameters.list("rules", Parameters.class).stream()
                                .map(TimeRule::of)
                                .toList());
            case "together" -> new Together(scopes);
            case "each" -> new Each(scopes);
            default -> new Unknown();
        };
    }
}
