package weir.quality.compiled;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.jena.graph.Node;
import weir.api.data.Batch;
import weir.api.problem.RunException;
import weir.quality.ruleset.MetricRuleResults;
import weir.quality.ruleset.RowToRdfMapping;

/** Compiled rules, in an order in which each comes after those whose conclusions it reads. */
public final class CompiledMetricRules {
    /** Past this many matches, a batch is halved. */
    private static final int MOST_MATCHES = 1 << 22;

    /** One condition of a rule. */
    @FunctionalInterface
    interface RuleCondition {
        PartialRuleMatches apply(PartialRuleMatches matches, BatchFacts batchFacts);
    }

    /** What one rule has concluded of a predicate. Its rows rise. */
    record Facts(int[] rows, MetricRuleTerm values) {}

    record Conclusion(Node predicate, Function<PartialRuleMatches, MetricRuleTerm> value) {}

    record CompiledRule(int variables, List<RuleCondition> steps, List<Conclusion> conclusions) {}

    /** What is known of one batch. */
    static final class BatchFacts {
        final Batch inputs;
        final MetricRuleResults ruleResults;
        final Map<Node, List<Facts>> concluded = new HashMap<>();

        BatchFacts(Batch inputs) {
            this.inputs = inputs;
            ruleResults = new MetricRuleResults(inputs.size());
        }
    }

    /** Gathers the pairs of a join. */
    static final class JoinedPairs {
        int[] matches = new int[64];
        int[] others = new int[64];
        int size;

        void add(int match, int other) {
            if (size == matches.length) {
                if (size >= MOST_MATCHES) {
                    throw new TooManyMatches();
                }
                matches = Arrays.copyOf(matches, 2 * size);
                others = Arrays.copyOf(others, 2 * size);
            }
            matches[size] = match;
            others[size++] = other;
        }

        int[] others() {
            return Arrays.copyOf(others, size);
        }
    }

    private static final class TooManyMatches extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final Node target;
    private final List<CompiledRule> rules;
    private int[] allRows = {};

    CompiledMetricRules(Node target, List<CompiledRule> rules) {
        this.target = target;
        this.rules = rules;
    }

    public MetricRuleResults judge(Batch inputs) {
        try {
            return judgeAtOnce(inputs);
        } catch (TooManyMatches tooMany) {
            if (inputs.size() == 1) {
                throw new RunException(
                        "the rules of " + RowToRdfMapping.shown(target)
                                + " match one row in millions of ways; have their patterns share variables",
                        tooMany);
            }
            int half = inputs.size() / 2;
            return judge(inputs.slice(0, half)).followedBy(judge(inputs.slice(half, inputs.size())));
        }
    }

    private MetricRuleResults judgeAtOnce(Batch inputs) {
        allRows = allRows.length == inputs.size()
                ? allRows
                : IntStream.range(0, inputs.size()).toArray();
        var batchFacts = new BatchFacts(inputs);
        for (CompiledRule rule : rules) {
            var matches = new PartialRuleMatches(allRows, new MetricRuleTerm[rule.variables]);
            for (int step = 0; step < rule.steps.size() && matches.size() > 0; step++) {
                matches = rule.steps.get(step).apply(matches, batchFacts);
            }
            for (int index = 0; index < rule.conclusions.size() && matches.size() > 0; index++) {
                Conclusion conclusion = rule.conclusions.get(index);
                batchFacts
                        .concluded
                        .computeIfAbsent(conclusion.predicate, unused -> new ArrayList<>())
                        .add(new Facts(matches.rows(), conclusion.value.apply(matches)));
            }
        }
        double[] least = batchFacts.ruleResults.values;
        for (Facts facts : batchFacts.concluded.getOrDefault(target, List.of())) {
            MetricRuleTerm given = facts.values;
            double constant = given.indexes() == null ? given.values().conclusion(0) : Double.NaN;
            for (int fact = 0; fact < facts.rows.length; fact++) {
                double value =
                        given.indexes() == null ? constant : given.values().conclusion(given.index(fact));
                least[facts.rows[fact]] = RowToRdfMapping.least(least[facts.rows[fact]], value);
            }
        }
        return batchFacts.ruleResults;
    }
}
