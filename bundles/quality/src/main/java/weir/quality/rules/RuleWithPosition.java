package weir.quality.rules;

import java.util.stream.Stream;
import org.apache.jena.graph.Node;
import org.apache.jena.reasoner.TriplePattern;
import org.apache.jena.reasoner.rulesys.Functor;
import org.apache.jena.reasoner.rulesys.Rule;
import weir.api.problem.Place;
import weir.quality.ontology.OntologyFile;
import weir.quality.ruleset.MetricRuleSet;
import weir.quality.ruleset.RowToRdfMapping;

/** A rule, and where in its document it starts. */
record RuleWithPosition(Rule rule, String text, OntologyFile document, int offset) {
    Stream<TriplePattern> patterns() {
        return MetricRuleSet.clauses(rule.getBody(), TriplePattern.class);
    }

    Stream<Functor> calls() {
        return MetricRuleSet.clauses(rule.getBody(), Functor.class);
    }

    Stream<TriplePattern> conclusions() {
        return MetricRuleSet.clauses(rule.getHead(), TriplePattern.class);
    }

    /** The predicates that must have no value. */
    Stream<Node> predicatesDenied() {
        return calls().filter(call -> call.getName().equals("noValue") && call.getArgLength() > 1)
                .map(call -> call.getArgs()[1]);
    }

    Stream<Node> predicatesRead() {
        return Stream.concat(patterns().map(TriplePattern::getPredicate), predicatesDenied());
    }

    Place place() {
        return document.at(offset);
    }

    Place placeOf(Node term) {
        return placeOf(
                term.isURI() && term.getURI().contains(":")
                        ? ":" + RowToRdfMapping.shown(term)
                        : RowToRdfMapping.shown(term));
    }

    Place placeOf(String words) {
        int found = document.text().indexOf(words, offset);
        return found < 0 ? place() : document.at(words.startsWith(":") ? found + 1 : found);
    }
}
