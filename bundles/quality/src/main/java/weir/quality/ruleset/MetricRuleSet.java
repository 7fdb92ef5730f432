package weir.quality.ruleset;

import java.io.BufferedReader;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.jena.graph.Node;
import org.apache.jena.graph.NodeFactory;
import org.apache.jena.graph.Triple;
import org.apache.jena.reasoner.rulesys.ClauseEntry;
import org.apache.jena.reasoner.rulesys.Rule;
import org.apache.jena.riot.Lang;
import org.apache.jena.riot.RDFParser;
import org.apache.jena.riot.lang.LabelToNode;
import weir.api.plan.Assignment;
import weir.api.plan.Parameters;
import weir.quality.ontology.Ontology;

/**
 * The rules of one metric with all that they can see, as a plan holds them.
 *
 * @param texts each rule's, with the prefixes that it uses
 * @param background those of the ontology's triples that a rule could match, in N-Triples
 * @param inputs each is named by the IRI under which a rule sees its value
 */
public record MetricRuleSet(String metric, List<Parameters> texts, String background, List<Assignment> inputs) {
    public static MetricRuleSet of(Parameters parameters) {
        return new MetricRuleSet(
                parameters.text("metric"),
                parameters.list("rules", Parameters.class),
                parameters.text("background"),
                parameters.list("inputs", Assignment.class));
    }

    public Parameters parameters() {
        return Parameters.NONE
                .with("metric", metric)
                .with("rules", texts)
                .with("background", background)
                .with("inputs", inputs);
    }

    public static Parameters text(String rule, Map<String, String> prefixes) {
        return Parameters.NONE
                .with("text", rule)
                .with("prefixes", List.copyOf(prefixes.keySet()))
                .with("iris", List.copyOf(prefixes.values()));
    }

    /** @throws Rule.ParserException if it is no rule */
    public static List<Rule> parse(Parameters text, AllowedRuleBuiltins builtins) {
        // One line that starts with a space is never taken for a directive.
        Rule.Parser parser = Rule.rulesParserFromReader(
                new BufferedReader(new StringReader(text.text("text").replaceAll("\\R", " "))), builtins);
        List<String> iris = text.list("iris", String.class);
        List<String> prefixes = text.list("prefixes", String.class);
        IntStream.range(0, iris.size()).forEach(index -> parser.registerPrefix(prefixes.get(index), iris.get(index)));
        return Rule.parseRules(parser);
    }

    public Node target() {
        return NodeFactory.createURI(metric);
    }

    public String name() {
        return Ontology.localName(target());
    }

    public List<Rule> rules(AllowedRuleBuiltins builtins) {
        return texts.stream().flatMap(text -> parse(text, builtins).stream()).toList();
    }

    public List<Triple> triples() {
        return RDFParser.fromString(background, Lang.NTRIPLES)
                .labelToNode(LabelToNode.createUseLabelAsGiven())
                .checking(false)
                .toGraph()
                .find()
                .toList();
    }

    public List<Node> inputTerms() {
        return inputs.stream().map(input -> NodeFactory.createURI(input.name())).toList();
    }

    /** A rule's name, or else its text. */
    public static String nameOf(Rule rule) {
        return rule.getName() == null ? rule.toShortString() : rule.getName();
    }

    public static <T> Stream<T> clauses(ClauseEntry[] clauses, Class<T> kind) {
        return Stream.of(clauses).filter(kind::isInstance).map(kind::cast);
    }
}
