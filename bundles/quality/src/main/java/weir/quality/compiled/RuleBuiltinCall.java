package weir.quality.compiled;

import java.util.List;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import org.apache.jena.graph.Node;
import org.apache.jena.reasoner.rulesys.Functor;
import org.apache.jena.reasoner.rulesys.Node_RuleVariable;
import org.apache.jena.reasoner.rulesys.impl.BindingVector;
import org.apache.jena.reasoner.rulesys.impl.RETERuleContext;
import org.jspecify.annotations.Nullable;
import weir.quality.ruleset.AllowedRuleBuiltins;
import weir.quality.ruleset.MetricRuleResults;

/**
 * One call of a builtin.
 *
 * @param arguments for each, how to find its value; null for a variable that the call gives one
 */
record RuleBuiltinCall(
        Functor functor,
        int variables,
        List<@Nullable Function<PartialRuleMatches, MetricRuleTerm>> arguments,
        AllowedRuleBuiltins builtins)
        implements CompiledMetricRules.RuleCondition {
    private static final int UNSURE = 2;
    /** Below this, every whole number is exactly a float, however Jena converts it. */
    private static final double EXACT = 1 << 24;
    /** Numbers that differ by more than this share are in the same order however Jena converts them. */
    private static final double CLEARLY = 1e-6;

    private static final Map<String, ComparisonOutcome> ORDERS = Map.of(
            "lessThan",
            new ComparisonOutcome(true, false, false),
            "le",
            new ComparisonOutcome(true, true, false),
            "greaterThan",
            new ComparisonOutcome(false, false, true),
            "ge",
            new ComparisonOutcome(false, true, true),
            "equal",
            new ComparisonOutcome(false, true, false),
            "notEqual",
            new ComparisonOutcome(true, false, true));

    /** When a comparison holds. */
    private record ComparisonOutcome(boolean ifLess, boolean ifEqual, boolean ifGreater) {}

    @Override
    public PartialRuleMatches apply(PartialRuleMatches matches, CompiledMetricRules.BatchFacts facts) {
        @Nullable
        MetricRuleTerm[] terms = arguments.stream()
                .map(argument -> argument == null ? null : argument.apply(matches))
                .toArray(MetricRuleTerm[]::new);
        RuleTermValues.@Nullable TermValuesBuilder[] results = arguments.stream()
                .map(argument -> argument == null ? new RuleTermValues.TermValuesBuilder(matches.size()) : null)
                .toArray(RuleTermValues.TermValuesBuilder[]::new);
        IntPredicate byJena = match -> byJena(terms, results, match, matches.rows()[match], facts);
        ComparisonOutcome order = ORDERS.get(functor.getName());
        MetricRuleTerm left = terms[0];
        MetricRuleTerm right = terms.length > 1 ? terms[1] : null;
        if (order != null && left != null && right != null) {
            IntPredicate exactly = comparing(left, right, order, byJena);
            return BranchlessRuleFilters.canCompare(left, right)
                    ? BranchlessRuleFilters.against(matches, left, right, order.ifLess, order.ifGreater, exactly)
                    : matches.where(exactly);
        }
        IntPredicate holds =
                left == null || right == null ? byJena : shortcut(left, right, results[results.length - 1], byJena);
        if (!arguments.contains(null)) {
            return matches.where(holds);
        }
        int[] all = IntStream.range(0, matches.size()).toArray();
        PartialRuleMatches bound = matches;
        for (int place = 0; place < results.length; place++) {
            RuleTermValues.TermValuesBuilder result = results[place];
            if (result != null) {
                bound = bound.with(
                        ((Node_RuleVariable) functor.getArgs()[place]).getIndex(),
                        new MetricRuleTerm(result.build(), all));
            }
        }
        return bound.where(holds);
    }

    private IntPredicate shortcut(
            MetricRuleTerm left,
            MetricRuleTerm right,
            RuleTermValues.@Nullable TermValuesBuilder result,
            IntPredicate byJena) {
        return switch (functor.getName()) {
            case "sum" -> computing(left, right, result, Long::sum, Double::sum, byJena);
            case "difference" ->
                computing(left, right, result, (one, other) -> one - other, (one, other) -> one - other, byJena);
            case "product" ->
                computing(left, right, result, (one, other) -> one * other, (one, other) -> one * other, byJena);
            case "quotient" ->
                computing(left, right, result, (one, other) -> one / other, (one, other) -> one / other, byJena);
            default -> byJena;
        };
    }

    private static IntPredicate comparing(
            MetricRuleTerm left, MetricRuleTerm right, ComparisonOutcome wanted, IntPredicate byJena) {
        return match -> {
            int order = compare(left.values(), left.index(match), right.values(), right.index(match));
            return order == UNSURE
                    ? byJena.test(match)
                    : order < 0 ? wanted.ifLess : order == 0 ? wanted.ifEqual : wanted.ifGreater;
        };
    }

    private static int compare(RuleTermValues left, int one, RuleTermValues right, int other) {
        byte leftSort = left.sort(one);
        byte rightSort = right.sort(other);
        if (leftSort == RuleTermValues.NO_NUMBER || rightSort == RuleTermValues.NO_NUMBER) {
            return UNSURE;
        }
        if (leftSort == RuleTermValues.WHOLE && rightSort == RuleTermValues.WHOLE) {
            return Long.compare(left.whole(one), right.whole(other));
        }
        double first = left.real(one);
        double second = right.real(other);
        if (leftSort == RuleTermValues.FLOATING && rightSort == RuleTermValues.FLOATING) {
            return Double.compare(first, second);
        }
        if (first == second) {
            return leftSort != RuleTermValues.DECIMAL && rightSort != RuleTermValues.DECIMAL && Math.abs(first) < EXACT
                    ? 0
                    : UNSURE;
        }
        return Math.abs(first - second) > CLEARLY * (Math.abs(first) + Math.abs(second))
                ? (first < second ? -1 : 1)
                : UNSURE;
    }

    private static IntPredicate computing(
            MetricRuleTerm left,
            MetricRuleTerm right,
            RuleTermValues.@Nullable TermValuesBuilder result,
            LongBinaryOperator ofWholes,
            DoubleBinaryOperator ofReals,
            IntPredicate byJena) {
        if (result == null) {
            return byJena;
        }
        return match -> {
            int one = left.index(match);
            int other = right.index(match);
            byte leftSort = left.values().sort(one);
            byte rightSort = right.values().sort(other);
            if (leftSort == RuleTermValues.WHOLE
                    && rightSort == RuleTermValues.WHOLE
                    && right.values().whole(other) != 0) {
                result.set(
                        match,
                        ofWholes.applyAsLong(
                                left.values().whole(one), right.values().whole(other)));
                return true;
            }
            if ((leftSort == RuleTermValues.FLOATING || rightSort == RuleTermValues.FLOATING)
                    && leftSort != RuleTermValues.NO_NUMBER
                    && rightSort != RuleTermValues.NO_NUMBER) {
                result.set(
                        match,
                        ofReals.applyAsDouble(
                                left.values().real(one), right.values().real(other)));
                return true;
            }
            return byJena.test(match);
        };
    }

    private boolean byJena(
            @Nullable MetricRuleTerm[] terms,
            RuleTermValues.@Nullable TermValuesBuilder[] results,
            int match,
            int row,
            CompiledMetricRules.BatchFacts facts) {
        Node[] given = functor.getArgs().clone();
        for (int place = 0; place < given.length; place++) {
            MetricRuleTerm term = terms[place];
            given[place] = term == null ? given[place] : term.node(match);
        }
        var bindings = new BindingVector(variables);
        try {
            builtins.reset();
            if (!functor.getImplementor().bodyCall(given, given.length, new GraphlessContext(bindings))) {
                return false;
            }
        } catch (RuntimeException fault) {
            if (!MetricRuleResults.isOfRow(fault)) {
                throw fault;
            }
            facts.ruleResults.fail(row, fault);
            return false;
        }
        for (int place = 0; place < given.length; place++) {
            RuleTermValues.TermValuesBuilder result = results[place];
            if (result != null) {
                result.set(match, bindings.getGroundVersion(given[place]));
            }
        }
        return true;
    }

    /** A context with no graph, which the builtins that are compiled never ask for. */
    private static final class GraphlessContext extends RETERuleContext {
        GraphlessContext(BindingVector bindings) {
            super(null, null);
            setEnv(bindings);
        }
    }
}
