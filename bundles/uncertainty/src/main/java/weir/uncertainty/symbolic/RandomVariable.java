package weir.uncertainty.symbolic;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.api.plan.Expression;

/**
 * A random variable of which each row has its own. An expression mentions it like a column, under a name that no column has.
 *
 * @param distribution its distribution, from the row's columns
 * @param sources the declared columns and existences that it rests on
 * @param group the same for all the variables that one aggregate makes, and empty for any other
 * @param unionInputs for each union that it has come through, the input that it came by
 * @param recorded whether a column that rests on it holds what the query would give if it asked about no uncertainty
 * @param obstacle why nothing is known of it, if that is so
 */
public record RandomVariable(
        VariableKind kind,
        Expression distribution,
        Set<String> sources,
        String group,
        Map<String, Integer> unionInputs,
        RandomVariableSharing sharing,
        boolean recorded,
        @Nullable String obstacle) {
    /** What a variable stands for. */
    public enum VariableKind {
        /** A declared Gaussian or mixture. It is NULL in every world if its distribution is, and else in none. */
        GAUSSIANS,
        /** Which of some outcomes is the true one. */
        CHOICE,
        /** Whether a group has a row. Its totals are given that it has, and so independent of it. */
        PRESENCE,
        /** A group's count, sum or average. */
        TOTAL
    }

    public static RandomVariable declared(VariableKind kind, Expression distribution, String source) {
        return new RandomVariable(
                kind, distribution, Set.of(source), "", Map.of(), RandomVariableSharing.NONE, true, null);
    }

    public static RandomVariable unknown(String obstacle, boolean recorded) {
        return new RandomVariable(
                VariableKind.CHOICE,
                FunctionCallBuilder.nullOf(Type.STRING),
                Set.of(),
                "",
                Map.of(),
                RandomVariableSharing.NONE,
                recorded,
                obstacle);
    }

    public RandomVariable withDistribution(Expression otherDistribution) {
        return new RandomVariable(kind, otherDistribution, sources, group, unionInputs, sharing, recorded, obstacle);
    }

    public RandomVariable shared(RandomVariableSharing how) {
        return new RandomVariable(
                kind,
                distribution,
                sources,
                group,
                unionInputs,
                how.compareTo(sharing) > 0 ? how : sharing,
                recorded,
                obstacle);
    }

    /** The variable after a union, where only the rows of one input have it. */
    public RandomVariable through(String union, int input) {
        var inputs = new HashMap<>(unionInputs);
        inputs.put(union, input);
        return new RandomVariable(kind, distribution, sources, group, inputs, sharing, recorded, obstacle);
    }

    /** The variable on one side of a join, whose other side may have come through the same unions by other inputs. */
    public RandomVariable joinedAs(String side) {
        var inputs = new HashMap<String, Integer>();
        unionInputs.forEach((union, input) -> inputs.put(side + union, input));
        return new RandomVariable(kind, distribution, sources, group, inputs, sharing, recorded, obstacle);
    }

    public boolean isOfAggregate() {
        return kind == VariableKind.PRESENCE || kind == VariableKind.TOTAL;
    }

    boolean isContinuous() {
        return kind == VariableKind.GAUSSIANS || kind == VariableKind.TOTAL;
    }

    /** Refuses another variable of the same row that may not be independent of this one. */
    void requireIndependent(RandomVariable other) {
        boolean siblings = !group.isEmpty() && group.equals(other.group);
        if (neverMeets(other)
                || (siblings && (kind == VariableKind.PRESENCE) != (other.kind == VariableKind.PRESENCE))) {
            return;
        }
        Optional<String> common =
                sources.stream().filter(other.sources::contains).sorted().findFirst();
        if (common.isPresent()) {
            throw new UnsupportedUncertaintyException(
                    siblings
                            ? "two aggregates here both rest on " + common.get()
                                    + ", so they are not independent; ask about one at a time, or put EXPECTED around the other."
                                    + " INTERSECT and EXCEPT are two counts; ask for PROBABILITY(COUNT(*) = 0) of each side"
                            : "two inputs here both rest on " + common.get()
                                    + ", perhaps of the same row; if they never do, declare the uncertainty on a view for each, and else put EXPECTED around one");
        }
    }

    private boolean neverMeets(RandomVariable other) {
        return unionInputs.entrySet().stream()
                .anyMatch(own -> !own.getValue().equals(other.unionInputs.getOrDefault(own.getKey(), own.getValue())));
    }
}
