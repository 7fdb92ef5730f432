package weir.quality.compiled;

import java.util.List;
import org.apache.jena.graph.Node;
import org.jspecify.annotations.Nullable;

/**
 * A term's value in each of some matches.
 *
 * @param indexes each match's index into the values, or null for a constant
 */
record MetricRuleTerm(RuleTermValues values, int @Nullable [] indexes) {
    static MetricRuleTerm constant(Node node) {
        return new MetricRuleTerm(RuleTermValues.of(List.of(node)), null);
    }

    int index(int match) {
        return indexes == null ? 0 : indexes[match];
    }

    Node node(int match) {
        return values.node(index(match));
    }

    MetricRuleTerm take(int[] matches) {
        return indexes == null ? this : new MetricRuleTerm(values, PartialRuleMatches.take(indexes, matches));
    }
}
