package weir.quality.compiled;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.jena.graph.Node;
import org.apache.jena.graph.Triple;
import weir.api.data.Column;
import weir.api.data.StringColumn;
import weir.support.keys.RowSorter;

/** The steps that match triple patterns. Each puts what it finds into fresh variables. */
final class TriplePatternMatchers {
    private static final int[] NONE = {};

    private TriplePatternMatchers() {}

    /** The row's value of an input, where it has one. */
    static CompiledMetricRules.RuleCondition ofInput(int input, int variable) {
        return (matches, batchFacts) -> {
            Column column = batchFacts.inputs.column(input);
            PartialRuleMatches known =
                    column.nulls() == null ? matches : matches.where(match -> !column.isNull(matches.rows()[match]));
            return known.with(variable, new MetricRuleTerm(RuleTermValues.of(column), known.rows()));
        };
    }

    static CompiledMetricRules.RuleCondition withoutInput(int input) {
        return (matches, batchFacts) -> {
            Column column = batchFacts.inputs.column(input);
            return matches.where(match -> column.isNull(matches.rows()[match]));
        };
    }

    /** What earlier rules have concluded of the row. */
    static CompiledMetricRules.RuleCondition ofConclusions(Node predicate, int variable) {
        return (matches, batchFacts) -> {
            List<CompiledMetricRules.Facts> all = batchFacts.concluded.getOrDefault(predicate, List.of());
            CompiledMetricRules.Facts facts = all.size() == 1 ? all.get(0) : merged(all);
            var pairs = new CompiledMetricRules.JoinedPairs();
            int first = 0;
            for (int match = 0; match < matches.size(); match++) {
                int row = matches.rows()[match];
                while (first < facts.rows().length && facts.rows()[first] < row) {
                    first++;
                }
                for (int fact = first; fact < facts.rows().length && facts.rows()[fact] == row; fact++) {
                    pairs.add(match, fact);
                }
            }
            return matches.take(pairs.matches, pairs.size)
                    .with(variable, facts.values().take(pairs.others()));
        };
    }

    private static CompiledMetricRules.Facts merged(List<CompiledMetricRules.Facts> all) {
        var rows = new long[all.stream().mapToInt(facts -> facts.rows().length).sum()];
        var values = new RuleTermValues.TermValuesBuilder(rows.length);
        int next = 0;
        for (CompiledMetricRules.Facts facts : all) {
            for (int fact = 0; fact < facts.rows().length; fact++) {
                rows[next] = facts.rows()[fact];
                values.set(next++, facts.values().node(fact));
            }
        }
        int[] order = RowSorter.byTime(rows);
        return new CompiledMetricRules.Facts(
                IntStream.of(order).map(fact -> (int) rows[fact]).toArray(), new MetricRuleTerm(values.build(), order));
    }

    /**
     * Some of the ontology's triples.
     *
     * @param known a variable that one end must equal, or -1
     * @param byObject whether that end is the object
     */
    static CompiledMetricRules.RuleCondition ofBackground(
            List<Triple> triples, int known, boolean byObject, int subject, int object) {
        RuleTermValues subjects =
                RuleTermValues.of(triples.stream().map(Triple::getSubject).toList());
        RuleTermValues objects =
                RuleTermValues.of(triples.stream().map(Triple::getObject).toList());
        Map<Object, int[]> byKey = IntStream.range(0, triples.size())
                .boxed()
                .collect(Collectors.groupingBy(
                        triple -> known < 0 ? "" : (byObject ? objects : subjects).key(triple),
                        Collectors.collectingAndThen(
                                Collectors.toList(),
                                found -> found.stream()
                                        .mapToInt(Integer::intValue)
                                        .toArray())));
        return (matches, batchFacts) -> {
            MetricRuleTerm key = known < 0 ? null : matches.term(known);
            var pairs = new CompiledMetricRules.JoinedPairs();
            for (int match = 0; match < matches.size(); match++) {
                for (int triple :
                        byKey.getOrDefault(key == null ? "" : key.values().key(key.index(match)), NONE)) {
                    pairs.add(match, triple);
                }
            }
            int[] found = pairs.others();
            return matches.take(pairs.matches, pairs.size)
                    .with(subject, new MetricRuleTerm(subjects, found))
                    .with(object, new MetricRuleTerm(objects, found));
        };
    }

    /** Keeps the matches in which two plain terms are the same. */
    static CompiledMetricRules.RuleCondition same(int variable, Function<PartialRuleMatches, MetricRuleTerm> other) {
        return (matches, batchFacts) -> {
            MetricRuleTerm left = matches.term(variable);
            MetricRuleTerm right = other.apply(matches);
            Object constant = right.indexes() == null ? right.values().key(0) : null;
            StringColumn texts = left.values().texts();
            if (texts != null && constant instanceof String text) {
                return BranchlessRuleFilters.equalTo(matches, left, texts, text);
            }
            return matches.where(match -> left.values()
                    .key(left.index(match))
                    .equals(constant == null ? right.values().key(right.index(match)) : constant));
        };
    }

    /** Keeps the matches in which a variable has a constant's value, as Jena tests it. */
    static CompiledMetricRules.RuleCondition sameValue(int variable, Node constant) {
        return (matches, batchFacts) ->
                matches.where(match -> matches.term(variable).node(match).sameValueAs(constant));
    }
}
