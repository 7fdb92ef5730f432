package weir.completeness.scope;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Project;
import weir.api.algebra.WindowCall;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;

/**
 * Which of a step's rows must be the true ones for a result row to be.
 *
 * @param deciding the columns on which it depends whether a row counts, where, and for how much
 * @param rules turn the result's time into the event times of those rows
 * @param standing whether it is the rows that stand at those times, and not those that have them
 * @param grouped whether a window or an aggregate has been passed
 */
record ResultRowDependencies(
        ScopeRowSelector selector,
        Set<String> deciding,
        List<ScopeTimeRangeMapping> rules,
        boolean standing,
        boolean grouped,
        GroupedTimeExpressions uses) {
    /** That of a result. */
    static ResultRowDependencies of(List<Assignment> pins, Set<String> covered, boolean standing, boolean grouped) {
        return new ResultRowDependencies(
                ScopeRowSelector.pinning(pins), covered, List.of(), standing, grouped, GroupedTimeExpressions.NONE);
    }

    /** That on which rows there are, whatever their leaves and values. */
    static ResultRowDependencies ofAllRows(List<ScopeTimeRangeMapping> rules, boolean standing) {
        return new ResultRowDependencies(
                        ScopeRowSelector.pinning(List.of()),
                        Set.of(),
                        rules,
                        standing,
                        true,
                        GroupedTimeExpressions.NONE)
                .narrowingBy(GroupedTimeExpressions.Narrowing.NOTHING);
    }

    ResultRowDependencies choosing(ScopeRowSelector other) {
        return new ResultRowDependencies(other, deciding, rules, standing, grouped, uses);
    }

    ResultRowDependencies using(GroupedTimeExpressions other) {
        return new ResultRowDependencies(selector, deciding, rules, standing, grouped, other);
    }

    ResultRowDependencies narrowingBy(GroupedTimeExpressions.Narrowing most) {
        return using(uses.narrowingBy(most));
    }

    ResultRowDependencies decidedBy(Collection<Expression> expressions) {
        return decidedByColumns(expressions.stream()
                .flatMap(expression -> expression.columns().stream())
                .toList());
    }

    ResultRowDependencies decidedByColumns(Collection<String> columns) {
        return deciding(Stream.concat(deciding.stream(), columns.stream()).collect(Collectors.toSet()));
    }

    ResultRowDependencies groupedBy(Collection<Expression> keys) {
        return decidedBy(keys).using(uses.grouping(keys));
    }

    ResultRowDependencies testedBy(Collection<Expression> conditions) {
        return decidedBy(conditions).using(uses.testing(conditions));
    }

    private ResultRowDependencies deciding(Set<String> columns) {
        return new ResultRowDependencies(selector, columns, rules, standing, grouped, uses);
    }

    private ResultRowDependencies ruledBy(List<ScopeTimeRangeMapping> others) {
        return new ResultRowDependencies(selector, deciding, others, standing, grouped, uses);
    }

    ResultRowDependencies then(ScopeTimeRangeMapping rule) {
        return ruledBy(Stream.concat(rules.stream(), Stream.of(rule)).toList());
    }

    /** The same of a step that gives its rows once its input has ended. */
    ResultRowDependencies ofWholeInput() {
        ResultRowDependencies whole = ruledBy(rules.stream()
                        .filter(rule -> rule.kind() == ScopeTimeRangeMapping.SpanChange.WINDOWS)
                        .toList())
                .then(ScopeTimeRangeMapping.WHOLE);
        return selector.shared() == null ? whole : whole.narrowingBy(GroupedTimeExpressions.Narrowing.SHARED);
    }

    boolean isOfWholeInput() {
        return rules.stream().anyMatch(rule -> rule.kind() == ScopeTimeRangeMapping.SpanChange.WHOLE);
    }

    /**
     * With the periods over a window's bounds, if it is of the whole input. A window's scope is no more than the window. Empty if they
     * cannot be found.
     */
    Optional<ResultRowDependencies> withPeriods(Schema bounds, @Nullable WindowCall window, TablePeriodPlanner tables) {
        return isOfWholeInput()
                ? tables.over(
                                bounds,
                                uses.withTables(JoinedTableTests::widening).tables())
                        .map(named -> with(new TimePeriodSet(
                                bounds, window, uses.periods(bounds, selector, condition -> false), named)))
                : Optional.of(this);
    }

    ResultRowDependencies with(TimePeriodSet periods) {
        return periods.isEmpty()
                ? this
                : ruledBy(rules.stream()
                        .map(rule -> rule.kind() == ScopeTimeRangeMapping.SpanChange.WHOLE ? rule.with(periods) : rule)
                        .toList());
    }

    /** The same of a step that groups rows, whose input either stands or flows. */
    ResultRowDependencies inGroups(boolean inputStands) {
        return grouped(inputStands, true);
    }

    ResultRowDependencies grouped(boolean inputStands, boolean isGrouped) {
        return new ResultRowDependencies(selector, deciding, rules, inputStands, isGrouped, uses);
    }

    /** The same of rows that are never retracted: those that stand are all so far. */
    ResultRowDependencies flowing() {
        return standing ? then(ScopeTimeRangeMapping.EVER).inGroups(false) : this;
    }

    /** The same below a step in which the rows of a partition compete. */
    ResultRowDependencies sharing(List<Expression> keys) {
        return readingBack(keys).narrowingBy(GroupedTimeExpressions.Narrowing.SHARED);
    }

    /** The same below a step whose rows read the earlier ones of their partition, for which it has a rule. */
    ResultRowDependencies readingBack(List<Expression> keys) {
        return choosing(selector.sharing(keys)).groupedBy(keys);
    }

    /** What is left of it below a step that carries an input's columns. */
    ResultRowDependencies over(Plan input) {
        return choosing(selector.over(input.schema()::has)).using(uses.over(input.schema()::has));
    }

    /** The same over a projection's input. What it says of other columns than those given is left out. */
    ResultRowDependencies through(Plan input, List<Assignment> followed, List<Assignment> all) {
        Set<String> names = followed.stream().map(Assignment::name).collect(Collectors.toSet());
        List<Expression> values = all.stream()
                .filter(column -> deciding.contains(column.name()))
                .map(Assignment::expression)
                .toList();
        return choosing(selector.over(names::contains).through(new Project(input, followed)))
                .deciding(Set.of())
                .decidedBy(values)
                .decidedBy(testsIn(all.stream().map(Assignment::expression).toList()))
                .using(uses.through(new Project(input, all)).testing(testsIn(values)));
    }

    /** The parts that look at a value to choose between rows or results, as those of a CASE do. */
    private static List<Expression> testsIn(List<Expression> values) {
        return values.stream()
                .flatMap(value -> value.parts().stream())
                .filter(part -> part instanceof Expression.Call call
                        && call.type() == Type.BOOLEAN
                        && !Set.of("is_null", "not", "and", "or").contains(call.function()))
                .toList();
    }
}
