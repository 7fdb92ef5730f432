package weir.completeness.scope;

import java.util.Collection;
import java.util.List;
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
record Demand(
        Choice choice, Set<String> deciding, List<TimeRule> rules, boolean standing, boolean grouped, TimeUses uses) {
    /** That of a result. */
    static Demand of(List<Assignment> pins, Set<String> covered, boolean standing, boolean grouped) {
        return new Demand(Choice.pinning(pins), covered, List.of(), standing, grouped, TimeUses.NONE);
    }

    /** That on which rows there are, whatever their leaves and values. */
    static Demand ofAllRows(List<TimeRule> rules, boolean standing) {
        return new Demand(Choice.pinning(List.of()), Set.of(), rules, standing, true, TimeUses.NONE)
                .narrowingBy(TimeUses.Narrowing.NOTHING);
    }

    Demand choosing(Choice other) {
        return new Demand(other, deciding, rules, standing, grouped, uses);
    }

    Demand using(TimeUses other) {
        return new Demand(choice, deciding, rules, standing, grouped, other);
    }

    Demand narrowingBy(TimeUses.Narrowing most) {
        return using(uses.narrowingBy(most));
    }

    Demand decidedBy(Collection<Expression> expressions) {
        return decidedByColumns(expressions.stream()
                .flatMap(expression -> expression.columns().stream())
                .toList());
    }

    Demand decidedByColumns(Collection<String> columns) {
        return deciding(Stream.concat(deciding.stream(), columns.stream()).collect(Collectors.toSet()));
    }

    Demand groupedBy(Collection<Expression> keys) {
        return decidedBy(keys).using(uses.grouping(keys));
    }

    Demand testedBy(Collection<Expression> conditions) {
        return decidedBy(conditions).using(uses.testing(conditions));
    }

    private Demand deciding(Set<String> columns) {
        return new Demand(choice, columns, rules, standing, grouped, uses);
    }

    private Demand ruledBy(List<TimeRule> others) {
        return new Demand(choice, deciding, others, standing, grouped, uses);
    }

    Demand then(TimeRule rule) {
        return ruledBy(Stream.concat(rules.stream(), Stream.of(rule)).toList());
    }

    /** The same of a step that gives its rows once its input has ended. */
    Demand ofWholeInput() {
        Demand whole = ruledBy(rules.stream()
                        .filter(rule -> rule.kind() == TimeRule.Kind.WINDOWS)
                        .toList())
                .then(TimeRule.WHOLE);
        return choice.shared() == null ? whole : whole.narrowingBy(TimeUses.Narrowing.SHARED);
    }

    boolean isOfWholeInput() {
        return rules.stream().anyMatch(rule -> rule.kind() == TimeRule.Kind.WHOLE);
    }

    /** With the periods over a window's bounds, if it is of the whole input. A window's scope is no more than the window. */
    Demand withPeriods(Schema bounds, @Nullable WindowCall window) {
        return isOfWholeInput()
                ? with(new Periods(bounds, window, uses.periods(bounds, choice, condition -> false)))
                : this;
    }

    Demand with(Periods periods) {
        return periods.each().isEmpty()
                ? this
                : ruledBy(rules.stream()
                        .map(rule -> rule.kind() == TimeRule.Kind.WHOLE ? rule.with(periods) : rule)
                        .toList());
    }

    /** The same of a step that groups rows, whose input either stands or flows. */
    Demand inGroups(boolean inputStands) {
        return grouped(inputStands, true);
    }

    Demand grouped(boolean inputStands, boolean isGrouped) {
        return new Demand(choice, deciding, rules, inputStands, isGrouped, uses);
    }

    /** The same of rows that are never retracted: those that stand are all so far. */
    Demand flowing() {
        return standing ? then(TimeRule.EVER).inGroups(false) : this;
    }

    /** The same below a step in which the rows of a partition compete. */
    Demand sharing(List<Expression> keys) {
        return readingBack(keys).narrowingBy(TimeUses.Narrowing.SHARED);
    }

    /** The same below a step whose rows read the earlier ones of their partition, for which it has a rule. */
    Demand readingBack(List<Expression> keys) {
        return choosing(choice.sharing(keys)).groupedBy(keys);
    }

    /** What is left of it below a step that carries an input's columns. */
    Demand over(Plan input) {
        return choosing(choice.over(input.schema()::has)).using(uses.over(input.schema()::has));
    }

    /** The same over a projection's input. What it says of other columns than those given is left out. */
    Demand through(Plan input, List<Assignment> followed, List<Assignment> all) {
        Set<String> names = followed.stream().map(Assignment::name).collect(Collectors.toSet());
        List<Expression> values = all.stream()
                .filter(column -> deciding.contains(column.name()))
                .map(Assignment::expression)
                .toList();
        return choosing(choice.over(names::contains).through(new Project(input, followed)))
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
