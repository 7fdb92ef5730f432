package weir.completeness.scope;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Project;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;

/**
 * Which rows matter to a result row: those that agree with its pins and meet the conditions. Below a step in which rows
 * compete, it is all those that share a partition with such a row, as far as they meet the later conditions.
 *
 * <p>Leaving out a pin, a condition or a shared key only ever chooses more rows, so whatever cannot be followed through a
 * step is left out.
 *
 * @param pins each names a column of the result, and says what equals it
 * @param shared the keys of the partitions, or null where rows do not compete
 */
public record ScopeRowSelector(
        List<Assignment> pins,
        List<Expression> conditions,
        @Nullable List<Expression> shared,
        List<Expression> laterConditions) {
    /** The rows that equal the result in the given columns. */
    public static ScopeRowSelector pinning(List<Assignment> pins) {
        return new ScopeRowSelector(pins, List.of(), null, List.of());
    }

    /** The conditions that every row that matters meets itself. */
    public List<Expression> certain() {
        return shared == null ? conditions : laterConditions;
    }

    /** The pins that every row that matters agrees with itself. */
    List<Assignment> sharedPins() {
        return pins.stream()
                .filter(pin -> shared == null || shared.contains(pin.expression()))
                .toList();
    }

    ScopeRowSelector where(List<Expression> more) {
        return shared == null
                ? new ScopeRowSelector(pins, both(conditions, more), null, List.of())
                : new ScopeRowSelector(pins, conditions, shared, both(laterConditions, more));
    }

    ScopeRowSelector alsoPinning(List<Assignment> more) {
        return new ScopeRowSelector(both(pins, more), conditions, shared, laterConditions);
    }

    /** The same below a step in which the rows of a partition compete. */
    ScopeRowSelector sharing(List<Expression> keys) {
        return new ScopeRowSelector(
                pins,
                both(conditions, laterConditions),
                shared == null ? keys : keys.stream().filter(shared::contains).toList(),
                List.of());
    }

    /** What is left of it where only some columns can be followed. */
    ScopeRowSelector over(Predicate<String> followed) {
        return mapped(expression ->
                expression.columns().stream().allMatch(followed) ? Stream.of(expression) : Stream.empty());
    }

    /** The same over a projection's input. */
    ScopeRowSelector through(Project projection) {
        return mapped(expression -> Stream.of(projection.inline(expression)));
    }

    ScopeRowSelector mapped(Function<Expression, Stream<Expression>> change) {
        return new ScopeRowSelector(
                pins.stream()
                        .flatMap(pin ->
                                change.apply(pin.expression()).map(changed -> new Assignment(pin.name(), changed)))
                        .toList(),
                conditions.stream().flatMap(change).toList(),
                shared == null ? null : shared.stream().flatMap(change).toList(),
                laterConditions.stream().flatMap(change).toList());
    }

    private static <T> List<T> both(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }

    Parameters parameters() {
        Parameters parameters = Parameters.NONE
                .with("pins", pins)
                .with("conditions", conditions)
                .with("later", laterConditions)
                .with("competing", shared != null);
        return shared == null ? parameters : parameters.with("shared", shared);
    }

    static ScopeRowSelector of(Parameters parameters) {
        return new ScopeRowSelector(
                parameters.list("pins", Assignment.class),
                parameters.list("conditions", Expression.class),
                parameters.flag("competing") ? parameters.list("shared", Expression.class) : null,
                parameters.list("later", Expression.class));
    }
}
