package weir.uncertainty.plan;

import static weir.uncertainty.symbolic.FunctionCallBuilder.TRUE;
import static weir.uncertainty.symbolic.FunctionCallBuilder.both;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import weir.api.plan.Expression;
import weir.uncertainty.symbolic.RandomVariable;
import weir.uncertainty.symbolic.RandomVariableSharing;

/**
 * What is uncertain about each of a step's rows. Its expressions mention variables, and columns, which there stand for what the
 * columns hold.
 *
 * @param values the true values of the columns that are uncertain
 * @param exists the worlds in which a row has passed its declarations, filters and joins
 * @param filled the worlds in which the groups behind a row are not empty. A group's aggregates speak of the other worlds too
 * @param checks certain conditions that stop the query if rows that are aggregated may share a variable after all
 */
record RowUncertainty(
        Map<String, Expression> values,
        Expression exists,
        Expression filled,
        List<Expression> checks,
        Map<String, RandomVariable> variables) {
    static final RowUncertainty NONE = new RowUncertainty(Map.of(), TRUE, TRUE, List.of(), Map.of());

    RowUncertainty {
        values = Collections.unmodifiableMap(new TreeMap<>(values));
        variables = Collections.unmodifiableMap(new TreeMap<>(variables));
    }

    /** The worlds in which a row is in the step's result. */
    Expression present() {
        return both(exists, filled);
    }

    boolean mayBeAbsent() {
        return !present().equals(TRUE);
    }

    boolean isCertain(Expression expression) {
        return Collections.disjoint(expression.columns(), variables.keySet());
    }

    /** Whether what an expression over variables holds is what it would in a query that asked about no uncertainty. */
    boolean isRecorded(Expression expression) {
        return expression.columns().stream()
                .map(variables::get)
                .allMatch(variable -> variable == null || variable.recorded());
    }

    RowUncertainty with(String name, RandomVariable variable) {
        return and(new RowUncertainty(Map.of(), TRUE, TRUE, List.of(), Map.of(name, variable)));
    }

    RowUncertainty withValue(String column, Expression value) {
        return and(new RowUncertainty(Map.of(column, value), TRUE, TRUE, List.of(), Map.of()));
    }

    RowUncertainty withValues(Map<String, Expression> others) {
        return new RowUncertainty(others, exists, filled, checks, variables);
    }

    RowUncertainty where(Expression condition) {
        return and(new RowUncertainty(Map.of(), condition, TRUE, List.of(), Map.of()));
    }

    RowUncertainty filledWhere(Expression condition) {
        return and(new RowUncertainty(Map.of(), TRUE, condition, List.of(), Map.of()));
    }

    RowUncertainty checking(Expression check) {
        return and(new RowUncertainty(Map.of(), TRUE, TRUE, List.of(check), Map.of()));
    }

    /** The doubt about a row that is made of two. */
    RowUncertainty and(RowUncertainty other) {
        var allValues = new HashMap<>(values);
        allValues.putAll(other.values);
        var allVariables = new HashMap<>(variables);
        allVariables.putAll(other.variables);
        return new RowUncertainty(
                allValues,
                both(exists, other.exists),
                both(filled, other.filled),
                Stream.concat(checks.stream(), other.checks.stream()).toList(),
                allVariables);
    }

    RowUncertainty mapVariables(BiFunction<String, RandomVariable, RandomVariable> change) {
        var changed = new HashMap<>(variables);
        changed.replaceAll(change);
        return new RowUncertainty(values, exists, filled, checks, changed);
    }

    RowUncertainty shared(RandomVariableSharing how) {
        return mapVariables((name, variable) -> variable.shared(how));
    }
}
