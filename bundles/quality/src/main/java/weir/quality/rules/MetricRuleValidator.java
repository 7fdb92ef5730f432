package weir.quality.rules;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.jena.graph.Node;
import org.apache.jena.graph.Triple;
import org.apache.jena.reasoner.TriplePattern;
import org.apache.jena.reasoner.rulesys.BuiltinRegistry;
import org.apache.jena.reasoner.rulesys.Functor;
import org.apache.jena.reasoner.rulesys.Rule;
import weir.api.problem.ScriptException;
import weir.quality.ruleset.AllowedRuleBuiltins;
import weir.quality.ruleset.MetricRuleSet;
import weir.support.regex.RegexMatcher;

/** Refuses the rules that could do harm, or that Jena would pass over in silence. */
final class MetricRuleValidator {
    private static final double MOST_COMBINATIONS = 5e6;

    private MetricRuleValidator() {}

    static void check(RuleWithPosition placed) {
        Rule rule = placed.rule();
        if (rule.isBackward()
                || MetricRuleSet.clauses(rule.getHead(), Rule.class).findAny().isPresent()) {
            throw new ScriptException(
                    placed.place(), "only plain forward rules are run; write it as [name: conditions -> conclusions]");
        }
        Stream.concat(placed.calls(), MetricRuleSet.clauses(rule.getHead(), Functor.class))
                .forEach(call -> checkCall(placed, call));
        if (MetricRuleSet.clauses(rule.getHead(), Functor.class).findAny().isPresent()) {
            throw new ScriptException(
                    placed.place(), "a rule's conclusions are triples alone; move the builtin before the ->");
        }
        Set<Node> bound = Stream.concat(
                        placed.patterns().flatMap(MetricRuleValidator::termsOf),
                        placed.calls()
                                .filter(call -> !call.getName().equals("noValue"))
                                .flatMap(call -> Stream.of(call.getArgs())))
                .collect(Collectors.toSet());
        for (Node term : Stream.concat(placed.patterns(), placed.conclusions())
                .flatMap(MetricRuleValidator::termsOf)
                .toList()) {
            if (Functor.isFunctor(term)) {
                throw new ScriptException(
                        placed.place(),
                        "a triple cannot hold a call; compute the value with a builtin before the ->, and use its variable");
            }
            if (term.isVariable() && !bound.contains(term)) {
                throw new ScriptException(
                        placed.placeOf(term),
                        "no condition gives " + term.getName()
                                + " a value; to have the row without naming a column, add (?t rdf:type dq:Row)");
            }
        }
    }

    private static void checkCall(RuleWithPosition placed, Functor call) {
        String name = call.getName();
        if (!AllowedRuleBuiltins.ALLOWED.contains(name)) {
            throw BuiltinRegistry.theRegistry.getImplementation(name) == null
                    ? ScriptException.unknown(placed.placeOf(name), "builtin", name, AllowedRuleBuiltins.ALLOWED)
                    : new ScriptException(
                            placed.placeOf(name),
                            "the builtin " + name
                                    + " is refused: a rule may only look at its row and the ontology; use one of "
                                    + String.join(", ", AllowedRuleBuiltins.ALLOWED));
        }
        int wanted = call.getImplementor().getArgLength();
        int given = call.getArgLength();
        if (wanted > 0
                ? given != wanted
                : given < (name.endsWith("bound") ? 1 : 2) || (name.equals("noValue") && given > 3)) {
            throw new ScriptException(
                    placed.placeOf(name),
                    name + " takes " + (wanted > 0 ? wanted : "2 or more") + " arguments, not " + given
                            + "; a result goes into the last");
        }
        if (name.equals("regex") && call.getArgs()[1].isLiteral()) {
            RegexMatcher.fault(call.getArgs()[1].getLiteralLexicalForm()).ifPresent(fault -> {
                throw new ScriptException(placed.placeOf(name), fault);
            });
        }
    }

    /** Jena joins a rule's patterns in their order, for every row, and nothing can stop it halfway. */
    static void checkCost(RuleWithPosition placed, List<Triple> background) {
        var bound = new HashSet<Node>();
        double combinations = 1;
        for (TriplePattern pattern : placed.patterns().toList()) {
            combinations *= background.stream()
                    .filter(triple -> fits(pattern.getSubject(), triple.getSubject())
                            && fits(pattern.getPredicate(), triple.getPredicate())
                            && fits(pattern.getObject(), triple.getObject()))
                    .collect(Collectors.groupingBy(
                            triple -> List.of(
                                    bound.contains(pattern.getSubject()) ? triple.getSubject() : Node.ANY,
                                    bound.contains(pattern.getObject()) ? triple.getObject() : Node.ANY),
                            Collectors.counting()))
                    .values()
                    .stream()
                    .mapToLong(Long::longValue)
                    .max()
                    .orElse(1);
            termsOf(pattern).forEach(bound::add);
            if (combinations > MOST_COMBINATIONS) {
                throw new ScriptException(
                        placed.place(),
                        "this rule would try millions of combinations of the ontology's triples for each row; have each pattern share a variable with an earlier one");
            }
        }
    }

    private static boolean fits(Node term, Node value) {
        return term.isVariable() || term.sameValueAs(value);
    }

    static Stream<Node> termsOf(TriplePattern pattern) {
        return Stream.of(pattern.getSubject(), pattern.getPredicate(), pattern.getObject());
    }
}
