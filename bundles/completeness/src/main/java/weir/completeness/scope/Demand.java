package weir.completeness.scope;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.algebra.Project;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;

/**
 * Which of a step's rows must be the true ones for a result row to be.
 *
 * @param deciding the columns on which it depends whether a row counts, and where
 * @param rules turn the result's time into the event times of those rows
 * @param standing whether it is the rows that stand at those times, and not those that have them
 * @param grouped whether a window or an aggregate has been passed
 */
record Demand(Choice choice, Set<String> deciding, List<TimeRule> rules, boolean standing, boolean grouped) {
    Demand choosing(Choice other) {
        return new Demand(other, deciding, rules, standing, grouped);
    }

    Demand decidedBy(Collection<Expression> expressions) {
        return deciding(Stream.concat(
                        deciding.stream(), expressions.stream().flatMap(expression -> expression.columns().stream()))
                .collect(Collectors.toSet()));
    }

    Demand deciding(Set<String> columns) {
        return new Demand(choice, columns, rules, standing, grouped);
    }

    Demand then(TimeRule rule) {
        List<TimeRule> earlier = rules.stream()
                .filter(each -> !rule.equals(TimeRule.WHOLE) || each.kind() == TimeRule.Kind.WINDOWS)
                .toList();
        return new Demand(
                choice,
                deciding,
                Stream.concat(earlier.stream(), Stream.of(rule)).toList(),
                standing,
                grouped);
    }

    /** The same of a step that groups rows, whose input either stands or flows. */
    Demand inGroups(boolean inputStands) {
        return new Demand(choice, deciding, rules, inputStands, true);
    }

    /** The same of rows that are never retracted: those that stand are all so far. */
    Demand flowing() {
        return standing ? then(TimeRule.EVER).inGroups(false) : this;
    }

    /** The same below a step in which the rows of a partition compete. */
    Demand sharing(List<Expression> keys) {
        return choosing(choice.sharing(keys)).decidedBy(keys);
    }

    /** What is left of it below a step that carries an input's columns. */
    Demand over(Plan input) {
        return choosing(choice.over(input.schema()::has));
    }

    /** The same over a projection's input. What it says of other columns than those given is left out. */
    Demand through(Plan input, List<Assignment> followed, List<Assignment> all) {
        Set<String> names = followed.stream().map(Assignment::name).collect(Collectors.toSet());
        return choosing(choice.over(names::contains).through(new Project(input, followed)))
                .deciding(Set.of())
                .decidedBy(all.stream()
                        .filter(column -> deciding.contains(column.name()))
                        .map(Assignment::expression)
                        .toList())
                .decidedBy(all.stream()
                        .flatMap(column -> column.expression().parts().stream())
                        .filter(Demand::isTest)
                        .toList());
    }

    /** Whether it looks at a value to choose between rows or results, as a CASE does. */
    private static boolean isTest(Expression part) {
        return part instanceof Expression.Call call
                && call.type() == Type.BOOLEAN
                && !Set.of("is_null", "not", "and", "or").contains(call.function());
    }
}
