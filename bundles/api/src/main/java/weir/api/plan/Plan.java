package weir.api.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import weir.api.data.Schema;

/**
 * One step of a query, with all that it reads. Equal plans give equal rows, and queries that start together share them.
 *
 * <p>Its schema is the columns that it carries through unchanged from its first inputs, then its own. So a rewrite can
 * add a column below a step that it does not know, and find it above. Operators therefore find columns by name.
 */
public final class Plan {
    private final String kind;
    private final Parameters parameters;
    private final List<Plan> inputs;
    private final int carriedInputs;
    private final Schema own;
    private final Schema schema;
    private final int hash;

    /**
     * @param kind the name of the operator that runs it
     * @param carriedInputs how many of the inputs, from the first on, have their columns carried through
     * @param own the columns that it makes
     */
    public Plan(String kind, Parameters parameters, List<Plan> inputs, int carriedInputs, Schema own) {
        this.kind = kind;
        this.parameters = parameters;
        this.inputs = List.copyOf(inputs);
        this.carriedInputs = carriedInputs;
        this.own = own;
        Schema carried = Schema.EMPTY;
        for (int input = 0; input < Math.min(carriedInputs, inputs.size()); input++) {
            carried = carried.plus(inputs.get(input).schema);
        }
        this.schema = carriedInputs == 0 ? own : carried.plus(own);
        this.hash = Objects.hash(kind, parameters, this.inputs, carriedInputs, own.names());
    }

    /** A step that carries its first input's columns, and may add more. */
    public static Plan carrying(String kind, Parameters parameters, List<Plan> inputs, Schema added) {
        return new Plan(kind, parameters, inputs, 1, added);
    }

    /** A step that makes all of its columns. */
    public static Plan making(String kind, Parameters parameters, List<Plan> inputs, Schema schema) {
        return new Plan(kind, parameters, inputs, 0, schema);
    }

    public String kind() {
        return kind;
    }

    public boolean is(String otherKind) {
        return kind.equals(otherKind);
    }

    public Parameters parameters() {
        return parameters;
    }

    public List<Plan> inputs() {
        return inputs;
    }

    /** The first input. */
    public Plan input() {
        return inputs.get(0);
    }

    public int carriedInputs() {
        return carriedInputs;
    }

    public Schema own() {
        return own;
    }

    public Schema schema() {
        return schema;
    }

    @SuppressWarnings("ReferenceEquality") // An unchanged step stays the same object, which is the quickest to look up.
    public Plan withInputs(List<Plan> otherInputs) {
        boolean same = otherInputs.size() == inputs.size();
        for (int index = 0; same && index < inputs.size(); index++) {
            same = inputs.get(index) == otherInputs.get(index);
        }
        return same ? this : new Plan(kind, parameters, otherInputs, carriedInputs, own);
    }

    /** This step over another first input. */
    public Plan withInput(Plan first) {
        var changed = new ArrayList<Plan>(inputs);
        changed.set(0, first);
        return withInputs(changed);
    }

    public Plan withParameters(Parameters otherParameters) {
        return new Plan(kind, otherParameters, inputs, carriedInputs, own);
    }

    /** Each distinct step once, after its inputs, so this one last. */
    public List<Plan> steps() {
        var steps = new LinkedHashSet<Plan>();
        addTo(steps);
        return List.copyOf(steps);
    }

    /** Applies a change to each distinct step once, after its inputs have had it. */
    public Plan transform(UnaryOperator<Plan> change) {
        var changed = new HashMap<Plan, Plan>();
        for (Plan step : steps()) {
            changed.put(
                    step,
                    change.apply(step.withInputs(step.inputs.stream()
                            .map(input -> requireNonNull(changed.get(input)))
                            .toList())));
        }
        return requireNonNull(changed.get(this));
    }

    private void addTo(Set<Plan> steps) {
        if (!steps.contains(this)) {
            inputs.forEach(input -> input.addTo(steps));
            steps.add(this);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Plan plan && sameAs(plan, new IdentityHashMap<>(0));
    }

    /** Remembers the pairs found equal, or steps that are read twice at each level would take exponential time. */
    @SuppressWarnings("ReferenceEquality")
    private boolean sameAs(Plan other, IdentityHashMap<Plan, Plan> known) {
        if (this == other || known.get(this) == other) {
            return true;
        }
        boolean same = hash == other.hash
                && kind.equals(other.kind)
                && carriedInputs == other.carriedInputs
                && inputs.size() == other.inputs.size()
                && own.equals(other.own)
                && parameters.equals(other.parameters);
        for (int index = 0; same && index < inputs.size(); index++) {
            same = inputs.get(index).sameAs(other.inputs.get(index), known);
        }
        if (same) {
            known.put(this, other);
        }
        return same;
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return kind + "(" + parameters + ")";
    }
}
