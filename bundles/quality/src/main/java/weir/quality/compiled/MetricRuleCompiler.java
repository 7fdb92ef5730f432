package weir.quality.compiled;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.jena.graph.Node;
import org.apache.jena.graph.Triple;
import org.apache.jena.reasoner.TriplePattern;
import org.apache.jena.reasoner.rulesys.Functor;
import org.apache.jena.reasoner.rulesys.Node_RuleVariable;
import org.apache.jena.reasoner.rulesys.Rule;
import org.apache.jena.vocabulary.RDF;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.quality.ruleset.MetricRuleSet;
import weir.quality.ruleset.RowToRdfMapping;

/** Compiles one rule. As in Jena, all its patterns are matched first, and then its builtins are called in order. */
final class MetricRuleCompiler {
    private static final Set<String> TESTS = Set.of(
            "lessThan",
            "le",
            "greaterThan",
            "ge",
            "equal",
            "notEqual",
            "isLiteral",
            "notLiteral",
            "isBNode",
            "notBNode");
    private static final Set<String> ARITHMETIC = Set.of("sum", "difference", "product", "quotient", "min", "max");

    private final MetricRuleSetCompiler set;
    private final Rule rule;
    private final List<CompiledMetricRules.RuleCondition> steps = new ArrayList<>();
    private final Set<Node> rowVariables = new HashSet<>();
    /** The variables that have values so far, each with whether those are all plain. */
    private final Map<Node, Boolean> bound = new HashMap<>();
    /** Those that may hold a conclusion, of which Jena keeps only one of all that have the same value. */
    private final Set<Node> concludedValues = new HashSet<>();

    private int variables;

    MetricRuleCompiler(MetricRuleSetCompiler set, Rule rule) {
        this.set = set;
        this.rule = rule;
        variables = rule.getNumVars();
    }

    CompiledMetricRules.CompiledRule compile() {
        List<TriplePattern> patterns =
                MetricRuleSet.clauses(rule.getBody(), TriplePattern.class).toList();
        require(
                patterns.stream().allMatch(pattern -> pattern.getPredicate().isURI()),
                "has a variable for a predicate");
        patterns.stream().filter(this::isOfRow).forEach(pattern -> rowVariables.add(pattern.getSubject()));
        require(
                !rowVariables.isEmpty() && rowVariables.stream().allMatch(Node::isVariable),
                "does not start from the row");
        patterns.stream().filter(this::isOfRow).forEach(this::matchRow);
        patterns.stream().filter(pattern -> !isOfRow(pattern)).forEach(this::matchBackground);
        MetricRuleSet.clauses(rule.getBody(), Functor.class).forEach(this::call);
        List<CompiledMetricRules.Conclusion> conclusions = MetricRuleSet.clauses(rule.getHead(), TriplePattern.class)
                .map(this::conclude)
                .toList();
        return new CompiledMetricRules.CompiledRule(variables, steps, conclusions);
    }

    private boolean isOfRow(TriplePattern pattern) {
        Node predicate = pattern.getPredicate();
        return set.inputs.contains(predicate)
                || set.isEverConcluded(predicate)
                || (predicate.equals(RDF.Nodes.type) && pattern.getObject().equals(RowToRdfMapping.ROW_CLASS));
    }

    private void matchRow(TriplePattern pattern) {
        Node predicate = pattern.getPredicate();
        List<Triple> stated = set.background.getOrDefault(predicate, List.of());
        if (predicate.equals(RDF.Nodes.type)) {
            require(
                    pattern.getObject().equals(RowToRdfMapping.ROW_CLASS)
                            && stated.stream()
                                    .noneMatch(triple -> triple.getObject().equals(RowToRdfMapping.ROW_CLASS)),
                    "reads a concluded class");
            return;
        }
        require(
                stated.isEmpty(),
                "reads " + RowToRdfMapping.shown(predicate) + ", which both rows and the ontology have");
        int input = set.inputs.indexOf(predicate);
        int found = slotFor(pattern.getObject());
        steps.add(
                input < 0
                        ? TriplePatternMatchers.ofConclusions(predicate, found)
                        : TriplePatternMatchers.ofInput(input, found));
        Type type = input < 0 ? null : set.set.inputs().get(input).expression().type();
        boolean plain = type == null
                ? set.concluded.getOrDefault(predicate, true)
                : type != Type.DOUBLE && type.kind() != Type.Kind.DECIMAL && type != Type.TIMESTAMP;
        if (input < 0 && !plain) {
            concludedValues.add(pattern.getObject());
        }
        unify(pattern.getObject(), found, plain);
    }

    private void matchBackground(TriplePattern pattern) {
        Node subject = pattern.getSubject();
        Node object = pattern.getObject();
        require(!pattern.getPredicate().equals(RDF.Nodes.type) || !object.isVariable(), "asks for any class");
        List<Triple> triples = set.background.getOrDefault(pattern.getPredicate(), List.of()).stream()
                .filter(triple -> (subject.isVariable() || triple.getSubject().sameValueAs(subject))
                        && (object.isVariable() || triple.getObject().sameValueAs(object)))
                .toList();
        require(
                !subject.equals(object)
                        && triples.stream()
                                .noneMatch(triple -> triple.getSubject().equals(RowToRdfMapping.ROW)),
                "relates a resource to itself");
        boolean plainObjects = triples.stream().allMatch(triple -> RuleTermValues.isPlain(triple.getObject()));
        boolean byObject = !bound.containsKey(subject) && bound.containsKey(object);
        Node key = byObject ? object : subject;
        int subjects = slotFor(subject);
        int objects = slotFor(object);
        steps.add(TriplePatternMatchers.ofBackground(
                triples, bound.containsKey(key) ? numberOf(key) : -1, byObject, subjects, objects));
        if (subject.isVariable()) {
            unify(subject, subjects, true);
        }
        if (object.isVariable()) {
            unify(object, objects, plainObjects);
        }
    }

    /** Where a pattern puts what it finds for a term: in that variable if it is new, and else in a spare one. */
    private int slotFor(Node term) {
        require(!rowVariables.contains(term), "uses the row as a value");
        return term.isVariable() && !bound.containsKey(term) ? numberOf(term) : variables++;
    }

    private void unify(Node term, int found, boolean plain) {
        if (!term.isVariable()) {
            steps.add(
                    plain && RuleTermValues.isPlain(term)
                            ? TriplePatternMatchers.same(found, termOf(term))
                            : TriplePatternMatchers.sameValue(found, term));
        } else if (bound.putIfAbsent(term, plain) != null) {
            require(
                    plain && bound.getOrDefault(term, false),
                    "joins on numbers or times, which Jena matches by how they are written");
            steps.add(TriplePatternMatchers.same(found, termOf(term)));
        }
    }

    private void call(Functor call) {
        String name = call.getName();
        List<Node> arguments = List.of(call.getArgs());
        if (name.equals("noValue")) {
            Node predicate = arguments.get(1);
            require(
                    arguments.size() == 2
                            && rowVariables.contains(arguments.get(0))
                            && set.inputs.contains(predicate)
                            && !set.isEverConcluded(predicate),
                    "uses noValue on more than the lack of a column or a metric");
            steps.add(TriplePatternMatchers.withoutInput(set.inputs.indexOf(predicate)));
            return;
        }
        boolean onTexts = name.equals("regex") || name.equals("strConcat");
        require(TESTS.contains(name) || ARITHMETIC.contains(name) || onTexts, "calls " + name);
        require(!onTexts || Collections.disjoint(arguments, concludedValues), "takes a concluded number for a text");
        int firstResult = name.equals("strConcat") ? arguments.size() - 1 : TESTS.contains(name) ? arguments.size() : 2;
        require(
                !name.equals("regex") || arguments.size() == 2 || hasGroups(arguments.get(1), arguments.size() - 2),
                "asks regex for groups that it may not have");
        List<@Nullable Function<PartialRuleMatches, MetricRuleTerm>> terms = new ArrayList<>();
        for (int place = 0; place < arguments.size(); place++) {
            Node argument = arguments.get(place);
            boolean isResult = place >= firstResult
                    && argument.isVariable()
                    && !bound.containsKey(argument)
                    && !rowVariables.contains(argument);
            terms.add(isResult ? null : termOf(argument));
        }
        for (Node result : arguments.subList(firstResult, arguments.size())) {
            if (result.isVariable()
                    && bound.putIfAbsent(result, onTexts) == null
                    && !Collections.disjoint(arguments, concludedValues)) {
                concludedValues.add(result);
            }
        }
        steps.add(new RuleBuiltinCall(call, rule.getNumVars(), terms, set.builtins));
    }

    private boolean hasGroups(Node pattern, int groups) {
        return pattern.isLiteral()
                && set.builtins.regex(pattern.getLiteralLexicalForm()).groupCount() >= groups;
    }

    private CompiledMetricRules.Conclusion conclude(TriplePattern head) {
        Node predicate = head.getPredicate();
        require(rowVariables.contains(head.getSubject()), "concludes something of other than the row");
        require(
                predicate.isURI() && !set.inputs.contains(predicate) && !predicate.equals(RDF.Nodes.type),
                "concludes a class, a column or another metric");
        Node object = head.getObject();
        Function<PartialRuleMatches, MetricRuleTerm> value = termOf(object);
        set.concluded.merge(
                predicate,
                object.isVariable() ? bound.getOrDefault(object, false) : RuleTermValues.isPlain(object),
                Boolean::logicalAnd);
        return new CompiledMetricRules.Conclusion(predicate, value);
    }

    private Function<PartialRuleMatches, MetricRuleTerm> termOf(Node term) {
        if (!term.isVariable()) {
            require(!term.equals(RowToRdfMapping.ROW), "uses the row as a value");
            MetricRuleTerm constant = MetricRuleTerm.constant(term);
            return matches -> constant;
        }
        require(bound.containsKey(term), "reads " + term.getName() + " where it is the row, or has no value");
        int variable = numberOf(term);
        return matches -> matches.term(variable);
    }

    private static int numberOf(Node variable) {
        return ((Node_RuleVariable) variable).getIndex();
    }

    private void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new MetricRuleSetCompiler.NotCompilable(rule, otherwise);
        }
    }
}
