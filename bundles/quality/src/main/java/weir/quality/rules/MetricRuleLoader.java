package weir.quality.rules;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.jena.atlas.lib.IRILib;
import org.apache.jena.graph.Node;
import org.apache.jena.graph.NodeFactory;
import org.apache.jena.graph.Triple;
import org.apache.jena.riot.out.NodeFmtLib;
import org.apache.jena.shared.JenaException;
import org.apache.jena.vocabulary.RDF;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plugin.Parameter;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.quality.compiled.MetricRuleSetCompiler;
import weir.quality.metric.MetricKind;
import weir.quality.ontology.Ontology;
import weir.quality.ontology.OntologyFile;
import weir.quality.ontology.OntologyRelationBinding;
import weir.quality.plan.MetricSignature;
import weir.quality.ruleset.AllowedRuleBuiltins;
import weir.quality.ruleset.MetricRuleSet;
import weir.quality.ruleset.RowToRdfMapping;

/** Reads the rules of one metric, checks them against its relation, and gathers what they can see. */
public final class MetricRuleLoader {
    public static final Parameter ENGINE = Parameter.choice(
            "quality.rules",
            List.of("compiled", "jena"),
            "whether rules are compiled where they can be, or all run on Jena's engine");

    private static final Pattern PREFIX = Pattern.compile("@prefix\\s+([^\\s:]*):\\s*<([^>]*)>\\s*\\.?");
    private static final Pattern INCLUDE = Pattern.compile("@include\\s*<([^>]*)>\\s*\\.?");

    private final OntologyRelationBinding context;
    private final Ontology ontology;
    private final MetricSignature metric;
    private final AllowedRuleBuiltins builtins;
    private final List<Parameters> texts = new ArrayList<>();
    private final List<RuleWithPosition> rules = new ArrayList<>();
    private final Set<String> included = new HashSet<>();

    public MetricRuleLoader(OntologyRelationBinding context, MetricSignature metric) {
        this.context = context;
        this.metric = metric;
        ontology = context.ontology();
        builtins = new AllowedRuleBuiltins(metric.name());
    }

    /** Adds the rules in a triple's object. */
    public void addLiteral(Triple triple) {
        add(
                Ontology.textOf(triple.getObject()),
                ontology.documentOf(triple),
                ontology.offsetOf(triple, triple.getObject()),
                ontology.prefixesOf(triple));
    }

    public void addFile(OntologyFile file, Map<String, String> prefixes) {
        if (included.add(file.name())) {
            add(file.text(), file, 0, prefixes);
        }
    }

    /** @param start about where the text starts in its document, where it may be written with escapes */
    private void add(String text, OntologyFile document, int start, Map<String, String> inherited) {
        String namespace =
                metric.iri().substring(0, metric.iri().length() - metric.name().length());
        var prefixes = new TreeMap<>(Map.of("", namespace, "col", RowToRdfMapping.COLUMNS, "dq", MetricKind.DQ));
        prefixes.putAll(inherited);
        int offset = start;
        for (RuleTextSplitter.RuleText ruleText : RuleTextSplitter.cut(text)) {
            offset = Math.max(
                    offset,
                    document.text()
                            .indexOf(
                                    ruleText.text()
                                            .lines()
                                            .findFirst()
                                            .orElse("")
                                            .strip(),
                                    offset));
            Matcher prefix = PREFIX.matcher(ruleText.text());
            Matcher include = INCLUDE.matcher(ruleText.text());
            if (prefix.matches()) {
                prefixes.put(prefix.group(1), prefix.group(2));
            } else if (include.matches()) {
                addFile(ontology.folder().open(include.group(1), document, "@include", document.at(offset)), prefixes);
            } else if (ruleText.text().startsWith("@")) {
                throw new ScriptException(
                        document.at(offset),
                        "rules take '@prefix name: <iri> .' and '@include <file> .', and no other directive");
            } else {
                addRule(ruleText.text(), prefixes, document, offset);
            }
        }
    }

    private void addRule(String text, Map<String, String> prefixes, OntologyFile document, int offset) {
        Parameters stored = MetricRuleSet.text(text, prefixes);
        try {
            MetricRuleSet.parse(stored, builtins)
                    .forEach(rule -> rules.add(new RuleWithPosition(rule, text, document, offset)));
        } catch (JenaException | NoSuchElementException | IndexOutOfBoundsException | StackOverflowError noRule) {
            String detail = noRule instanceof JenaException
                    ? " ("
                            + String.valueOf(noRule.getMessage())
                                    .lines()
                                    .findFirst()
                                    .orElse("") + ")"
                    : "";
            throw new ScriptException(
                    document.at(offset),
                    "this is no rule" + detail + "; one looks like [hot: (?t col:temp ?c) greaterThan(?c, 40) -> (?t :"
                            + metric.name() + " 0)]");
        }
        texts.add(stored);
    }

    /** The parameters of a {@link RulesMetricOperator}. */
    public Parameters finish(Place place) {
        rules.forEach(MetricRuleValidator::check);
        Map<Node, Expression> inputs = inputs();
        List<Triple> background = background();
        rules.forEach(rule -> MetricRuleValidator.checkCost(rule, background));
        new RuleSyntaxWarnings(
                        metric, rules, inputs, background, context.context().warnings())
                .warn(place);
        String triples = background.stream()
                .map(triple -> NodeFmtLib.strNT(triple) + "\n")
                .sorted()
                .collect(Collectors.joining());
        List<Assignment> named = inputs.entrySet().stream()
                .map(input -> new Assignment(input.getKey().getURI(), input.getValue()))
                .toList();
        var set = new MetricRuleSet(metric.iri(), List.copyOf(texts), triples, named);
        boolean toJena = context.context().settings().text(ENGINE).equalsIgnoreCase("jena");
        return set.parameters()
                .with(
                        RulesMetricOperator.ON_JENA,
                        toJena
                                ? ENGINE.name() + " says so"
                                : new MetricRuleSetCompiler(set, builtins)
                                        .obstacle()
                                        .orElse(null));
    }

    /** The columns and the other metrics that the rules name. A rule whose predicate is a variable sees every column. */
    private Map<Node, Expression> inputs() {
        var inputs = new LinkedHashMap<Node, Expression>();
        for (RuleWithPosition rule : rules) {
            for (Node predicate : rule.predicatesRead().toList()) {
                MetricSignature other = predicate.isURI() ? context.headers().get(predicate.getURI()) : null;
                if (other != null && !other.equals(metric)) {
                    inputs.putIfAbsent(predicate, other.marker(rule.placeOf(predicate)));
                }
                RowToRdfMapping.columnOf(predicate)
                        .ifPresent(
                                name -> inputs.putIfAbsent(predicate, context.column(name, rule.placeOf(predicate))));
                if (predicate.isVariable()) {
                    context.relation()
                            .plan()
                            .schema()
                            .fields()
                            .forEach(column -> inputs.putIfAbsent(
                                    NodeFactory.createURI(
                                            RowToRdfMapping.COLUMNS + IRILib.encodeUriComponent(column.name())),
                                    Expression.Reference.to(column)));
                }
            }
        }
        return inputs;
    }

    private List<Triple> background() {
        Set<Node> read =
                rules.stream().flatMap(RuleWithPosition::predicatesRead).collect(Collectors.toCollection(HashSet::new));
        if (rules.stream()
                .flatMap(RuleWithPosition::calls)
                .anyMatch(call -> call.getName().startsWith("list"))) {
            read.addAll(List.of(RDF.Nodes.first, RDF.Nodes.rest));
        }
        boolean all = read.stream().anyMatch(Node::isVariable);
        return ontology.triples().stream()
                .filter(triple -> all || read.contains(triple.getPredicate()))
                .toList();
    }
}
