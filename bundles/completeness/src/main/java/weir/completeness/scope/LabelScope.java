package weir.completeness.scope;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import weir.api.plan.Parameters;

/** The leaves and times that a result row rests on, as a plan holds them. */
public sealed interface LabelScope {
    /** That of rows which come from tables alone. */
    static LabelScope ofTables() {
        return new UnionScope(List.of());
    }

    /**
     * Some leaves of one stream, over a span.
     *
     * @param account the stream's number among the accounts of the step
     * @param from the earliest time that WHERE lets through
     * @param to the first time after those that it does
     * @param rules turn a result's time into the span, in this order
     */
    record StreamScope(int account, ScopeRowSelector leaves, long from, long to, List<ScopeTimeRangeMapping> rules)
            implements LabelScope {}

    /** The scopes of a union's inputs, which add up. */
    record UnionScope(List<LabelScope> scopes) implements LabelScope {}

    /** Those of a join's inputs, of which the least proved decides. */
    record JoinScope(List<LabelScope> scopes) implements LabelScope {}

    /** That of an operator which declares nothing. */
    record UndeclaredScope() implements LabelScope {}

    default List<LabelScope> scopes() {
        return List.of();
    }

    default Stream<StreamScope> parts() {
        return this instanceof StreamScope part
                ? Stream.of(part)
                : scopes().stream().flatMap(LabelScope::parts);
    }

    /** Whether an operator that declares nothing has a say. */
    default boolean hasUnknown() {
        return this instanceof UndeclaredScope || scopes().stream().anyMatch(LabelScope::hasUnknown);
    }

    default LabelScope mapParts(UnaryOperator<StreamScope> change) {
        if (this instanceof StreamScope part) {
            return change.apply(part);
        }
        List<LabelScope> changed =
                scopes().stream().map(scope -> scope.mapParts(change)).toList();
        return this instanceof UnionScope
                ? new UnionScope(changed)
                : this instanceof JoinScope ? new JoinScope(changed) : this;
    }

    /** Whether it may ask about any earlier time, so that no gap can be forgotten. */
    default boolean reachesAllTheWayBack() {
        return parts().flatMap(part -> part.rules.stream())
                .anyMatch(rule -> rule.kind() == ScopeTimeRangeMapping.SpanChange.EVER
                        || rule.kind() == ScopeTimeRangeMapping.SpanChange.LOOKBACK);
    }

    default Parameters parameters() {
        if (this instanceof StreamScope part) {
            return Parameters.NONE
                    .with("is", "part")
                    .with("account", (long) part.account)
                    .with("leaves", part.leaves.parameters())
                    .with("from", part.from)
                    .with("to", part.to)
                    .with(
                            "rules",
                            part.rules.stream()
                                    .map(ScopeTimeRangeMapping::parameters)
                                    .toList());
        }
        return Parameters.NONE
                .with("is", this instanceof UnionScope ? "together" : this instanceof JoinScope ? "each" : "unknown")
                .with("scopes", scopes().stream().map(LabelScope::parameters).toList());
    }

    static LabelScope of(Parameters parameters) {
        List<LabelScope> scopes = parameters.list("scopes", Parameters.class).stream()
                .map(LabelScope::of)
                .toList();
        return switch (parameters.text("is")) {
            case "part" ->
                new StreamScope(
                        (int) parameters.integer("account"),
                        ScopeRowSelector.of(parameters.get("leaves", Parameters.class)),
                        parameters.integer("from"),
                        parameters.integer("to"),
                        parameters.list("rules", Parameters.class).stream()
                                .map(ScopeTimeRangeMapping::of)
                                .toList());
            case "together" -> new UnionScope(scopes);
            case "each" -> new JoinScope(scopes);
            default -> new UndeclaredScope();
        };
    }
}
