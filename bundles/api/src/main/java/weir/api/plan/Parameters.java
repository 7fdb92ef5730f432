package weir.api.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.time.TimeAmount;

/**
 * A plan node's parameters, by name. A value is a String, Long, Double, Boolean, {@link TimeAmount}, {@link Expression},
 * {@link Assignment}, more Parameters, or a list of values. A getter's value must be there.
 */
public final class Parameters {
    public static final Parameters NONE = new Parameters(Map.of());

    private static final List<Class<?>> PLAIN = List.of(
            String.class,
            Long.class,
            Double.class,
            Boolean.class,
            TimeAmount.class,
            Expression.class,
            Assignment.class,
            Parameters.class);

    private final Map<String, Object> values;

    private Parameters(Map<String, Object> values) {
        this.values = values;
    }

    /** These parameters with one set, or removed if the value is null. */
    public Parameters with(String name, @Nullable Object value) {
        var changed = new LinkedHashMap<String, Object>(values);
        if (value == null) {
            changed.remove(name);
        } else {
            changed.put(name, plain(value));
        }
        return new Parameters(Collections.unmodifiableMap(changed));
    }

    public Map<String, Object> asMap() {
        return values;
    }

    public boolean has(String name) {
        return values.containsKey(name);
    }

    public <T> T get(String name, Class<T> type) {
        return type.cast(requireNonNull(values.get(name), name));
    }

    public <T> Optional<T> find(String name, Class<T> type) {
        return Optional.ofNullable(values.get(name)).map(type::cast);
    }

    public String text(String name) {
        return get(name, String.class);
    }

    public long integer(String name) {
        return get(name, Long.class);
    }

    public Expression expression(String name) {
        return get(name, Expression.class);
    }

    /** False if it is not there. */
    public boolean flag(String name) {
        return find(name, Boolean.class).orElse(false);
    }

    /** Empty if it is not there. */
    public <T> List<T> list(String name, Class<T> type) {
        return values.get(name) instanceof List<?> list
                ? list.stream().map(type::cast).toList()
                : List.of();
    }

    /** Every expression among the values, however deep in lists and further parameters. */
    public List<Expression> expressions() {
        var found = new ArrayList<Expression>();
        gather(this, leaf -> {
            if (leaf instanceof Expression expression) {
                found.add(expression);
            }
        });
        return found;
    }

    private static void gather(Object value, Consumer<Object> leaves) {
        if (value instanceof List<?> list) {
            list.forEach(element -> gather(element, leaves));
        } else if (value instanceof Parameters nested) {
            nested.values.values().forEach(inner -> gather(inner, leaves));
        } else {
            leaves.accept(value instanceof Assignment assignment ? assignment.expression() : value);
        }
    }

    /** Whatever may name a column, however deep: the columns of the expressions, and the text of every other value. */
    public Stream<String> mentionedNames() {
        Stream.Builder<Object> leaves = Stream.builder();
        gather(this, leaves);
        return leaves.build()
                .flatMap(leaf -> leaf instanceof Expression expression
                        ? expression.columns().stream()
                        : Stream.of(leaf.toString()));
    }

    /** Replaces each of the {@link #expressions()}. */
    public Parameters mapExpressions(UnaryOperator<Expression> change) {
        var changed = new LinkedHashMap<String, Object>();
        values.forEach((name, value) -> changed.put(name, map(value, change)));
        return new Parameters(Collections.unmodifiableMap(changed));
    }

    private static Object map(Object value, UnaryOperator<Expression> change) {
        if (value instanceof Expression expression) {
            return change.apply(expression);
        }
        if (value instanceof Assignment assignment) {
            return new Assignment(assignment.name(), change.apply(assignment.expression()));
        }
        if (value instanceof List<?> list) {
            return list.stream().map(element -> map(element, change)).toList();
        }
        return value instanceof Parameters nested ? nested.mapExpressions(change) : value;
    }

    private static Object plain(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(Parameters::plain).toList();
        }
        for (Class<?> type : PLAIN) {
            if (type.isInstance(value)) {
                return value;
            }
        }
        throw new IllegalArgumentException(
                "a plan cannot hold a " + value.getClass().getName());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Parameters parameters && values.equals(parameters.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    /** The values that say something, for a reader: false flags and empty lists are left out. */
    @Override
    public String toString() {
        return values.entrySet().stream()
                .filter(entry ->
                        !entry.getValue().equals(false) && !entry.getValue().equals(List.of()))
                .map(entry -> entry.getKey() + " = "
                        + (entry.getValue() instanceof Parameters nested ? "(" + nested + ")" : entry.getValue()))
                .collect(Collectors.joining(", "));
    }
}
