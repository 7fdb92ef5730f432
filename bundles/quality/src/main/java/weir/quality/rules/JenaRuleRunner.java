package weir.quality.rules;

import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.jena.graph.Graph;
import org.apache.jena.graph.GraphMemFactory;
import org.apache.jena.graph.Node;
import org.apache.jena.graph.Triple;
import org.apache.jena.graph.compose.DisjointUnion;
import org.apache.jena.reasoner.Derivation;
import org.apache.jena.reasoner.InfGraph;
import org.apache.jena.reasoner.rulesys.GenericRuleReasoner;
import org.apache.jena.reasoner.rulesys.RuleDerivation;
import org.apache.jena.vocabulary.RDF;
import weir.api.data.Batch;
import weir.quality.ruleset.AllowedRuleBuiltins;
import weir.quality.ruleset.MetricRuleResults;
import weir.quality.ruleset.MetricRuleSet;
import weir.quality.ruleset.RowToRdfMapping;

/** Runs rules on Jena's forward engine, one row at a time. This defines what they mean. */
final class JenaRuleRunner {
    private final Node target;
    private final List<Node> inputs;
    private final AllowedRuleBuiltins builtins;
    private final GenericRuleReasoner reasoner;
    private final Graph background = GraphMemFactory.createDefaultGraphSameValue();

    /** @param explaining whether it will be asked for reasons */
    JenaRuleRunner(MetricRuleSet rules, boolean explaining) {
        target = rules.target();
        inputs = rules.inputTerms();
        builtins = new AllowedRuleBuiltins(rules.name());
        reasoner = new GenericRuleReasoner(rules.rules(builtins));
        reasoner.setMode(GenericRuleReasoner.FORWARD_RETE);
        reasoner.setDerivationLogging(explaining);
        rules.triples().forEach(background::add);
    }

    MetricRuleResults judge(Batch values) {
        var results = new MetricRuleResults(values.size());
        for (int row = 0; row < values.size(); row++) {
            try {
                results.values[row] = least(infer(values, row))
                        .map(found -> RowToRdfMapping.valueOf(found.getObject()))
                        .orElse(Double.NaN);
            } catch (RuntimeException fault) {
                if (!MetricRuleResults.isOfRow(fault)) {
                    throw fault;
                }
                results.fail(row, fault);
            }
        }
        return results;
    }

    /** Which rule gave a row its value, and on which of the row's values. */
    String explain(Batch values, int row) {
        try {
            InfGraph graph = infer(values, row);
            return least(graph)
                    .map(found -> derivation(graph, found, new HashSet<>()))
                    .orElse("no rule fired");
        } catch (RuntimeException fault) {
            if (!MetricRuleResults.isOfRow(fault)) {
                throw fault;
            }
            return "a rule failed: " + fault.getMessage();
        }
    }

    private static String derivation(InfGraph graph, Triple triple, Set<Triple> seen) {
        Iterator<Derivation> derivations = graph.getDerivation(triple);
        if (!seen.add(triple) || !derivations.hasNext()) {
            return "";
        }
        var derivation = (RuleDerivation) derivations.next();
        String facts = derivation.getMatches().stream()
                .filter(match -> match != null
                        && match.getSubject().equals(RowToRdfMapping.ROW)
                        && !match.getObject().equals(RowToRdfMapping.ROW_CLASS))
                .map(match -> {
                    String behind = derivation(graph, match, seen);
                    return RowToRdfMapping.shown(match.getPredicate()) + " = "
                            + RowToRdfMapping.shown(match.getObject()) + (behind.isEmpty() ? "" : " (" + behind + ")");
                })
                .collect(Collectors.joining(", "));
        return MetricRuleSet.nameOf(derivation.getRule()) + (facts.isEmpty() ? "" : ": " + facts);
    }

    private InfGraph infer(Batch values, int row) {
        Graph own = GraphMemFactory.createDefaultGraphSameValue();
        own.add(RowToRdfMapping.ROW, RDF.Nodes.type, RowToRdfMapping.ROW_CLASS);
        for (int input = 0; input < inputs.size(); input++) {
            if (!values.column(input).isNull(row)) {
                own.add(RowToRdfMapping.ROW, inputs.get(input), RowToRdfMapping.nodeOf(values.column(input), row));
            }
        }
        builtins.reset();
        InfGraph graph = reasoner.bind(background.isEmpty() ? own : new DisjointUnion(own, background));
        graph.prepare();
        return graph;
    }

    private Optional<Triple> least(InfGraph graph) {
        return graph.find(RowToRdfMapping.ROW, target, Node.ANY).toList().stream()
                .filter(found -> !Double.isNaN(RowToRdfMapping.valueOf(found.getObject())))
                .min(Comparator.comparingDouble(found -> RowToRdfMapping.valueOf(found.getObject())));
    }
}
