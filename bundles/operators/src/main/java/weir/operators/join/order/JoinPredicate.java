package weir.operators.join.order;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import weir.api.plan.Expression;
import weir.operators.optimiser.PushFilters;

/** One conjunct of the conditions on some joins, with the columns that it reads. */
record JoinPredicate(Expression condition, Set<String> columns) {
    private static final int BY_KEY = 0;
    private static final int BY_TEST = 1;
    private static final int ALL_PAIRS = 2;

    JoinPredicate(Expression condition) {
        this(condition, condition.columns());
    }

    /** The conjuncts that all the branches of an OR have. */
    static List<Expression> impliedBy(Expression condition) {
        if (!isCall(condition, "or")) {
            return List.of();
        }
        List<List<Expression>> branches = condition.arguments().stream()
                .map(branch -> branch.conjuncts().stream()
                        .flatMap(conjunct -> Stream.concat(impliedBy(conjunct).stream(), Stream.of(conjunct)))
                        .toList())
                .toList();
        return branches.get(0).stream()
                .filter(conjunct -> branches.stream()
                        .allMatch(branch -> branch.stream().anyMatch(other -> areSame(conjunct, other))))
                .toList();
    }

    /** How badly some conditions connect two sides: 0 if by a key. */
    static int costOf(List<JoinPredicate> conditions, Set<String> left, Set<String> right) {
        return conditions.stream()
                .mapToInt(condition -> condition.cost(left, right))
                .min()
                .orElse(ALL_PAIRS);
    }

    static Expression allOf(List<JoinPredicate> conditions) {
        return Expression.allOf(
                conditions.stream().map(JoinPredicate::condition).distinct().toList());
    }

    boolean isOver(Set<String> available) {
        return available.containsAll(columns);
    }

    /** Whether it has an answer for rows that it was not meant for. A constant pattern has been checked. */
    boolean isSafe() {
        return PushFilters.cannotFail(condition.transform(part -> (isCall(part, "like") || isCall(part, "ilike"))
                        && part.arguments().stream().skip(1).allMatch(Expression.Literal.class::isInstance)
                ? part.arguments().get(0)
                : part));
    }

    private int cost(Set<String> left, Set<String> right) {
        if (Collections.disjoint(right, columns)
                || Collections.disjoint(left, columns)
                || !columns.stream().allMatch(column -> left.contains(column) || right.contains(column))) {
            return ALL_PAIRS;
        }
        boolean isKey = isCall(condition, "=")
                && condition.arguments().get(0).type()
                        == condition.arguments().get(1).type()
                && condition.arguments().stream()
                        .map(Expression::columns)
                        .allMatch(side -> left.containsAll(side) || right.containsAll(side));
        return isKey ? BY_KEY : BY_TEST;
    }

    private static boolean areSame(Expression one, Expression other) {
        return one.equals(other)
                || (isCall(one, "=")
                        && isCall(other, "=")
                        && Set.copyOf(one.arguments()).equals(Set.copyOf(other.arguments())));
    }

    private static boolean isCall(Expression expression, String function) {
        return expression instanceof Expression.Call call && call.function().equals(function);
    }
}
