package weir.quality.compiled;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.jena.graph.Node;
import org.apache.jena.graph.Triple;
import org.apache.jena.reasoner.TriplePattern;
import org.apache.jena.reasoner.rulesys.ClauseEntry;
import org.apache.jena.reasoner.rulesys.Rule;
import weir.quality.ruleset.AllowedRuleBuiltins;
import weir.quality.ruleset.MetricRuleSet;

/**
 * Compiles a rule set if it can be shown to give what Jena would. That is so when its conclusions are about the row
 * alone and never feed back into themselves, and nothing in it depends on the order in which rules fire.
 */
public final class MetricRuleSetCompiler {
    /** Why a rule set must go to Jena's engine. */
    static final class NotCompilable extends RuntimeException {
        private static final long serialVersionUID = 1;

        NotCompilable(Rule rule, String why) {
            super(MetricRuleSet.nameOf(rule) + " " + why);
        }
    }

    final MetricRuleSet set;
    final AllowedRuleBuiltins builtins;
    final List<Node> inputs;
    final Map<Node, List<Triple>> background;
    /** The predicates that the rules so far conclude, each with whether all its values are plain. */
    final Map<Node, Boolean> concluded = new HashMap<>();

    private final List<Rule> rules;

    public MetricRuleSetCompiler(MetricRuleSet set, AllowedRuleBuiltins builtins) {
        this.set = set;
        this.builtins = builtins;
        inputs = set.inputTerms();
        background = set.triples().stream().collect(Collectors.groupingBy(Triple::getPredicate));
        rules = set.rules(builtins);
    }

    /** Why the rules cannot be compiled, if they cannot. */
    public Optional<String> obstacle() {
        try {
            compiledRules();
            return Optional.empty();
        } catch (NotCompilable obstacle) {
            return Optional.ofNullable(obstacle.getMessage());
        }
    }

    public CompiledMetricRules compiledRules() {
        var compiled = new ArrayList<CompiledMetricRules.CompiledRule>();
        var waiting = new ArrayList<>(rules);
        while (!waiting.isEmpty()) {
            Set<Node> toCome =
                    waiting.stream().flatMap(rule -> predicates(rule.getHead())).collect(Collectors.toSet());
            Predicate<Rule> isReady = rule -> predicates(rule.getBody()).noneMatch(toCome::contains);
            List<Rule> ready = waiting.stream().filter(isReady).toList();
            if (ready.isEmpty()) {
                throw new NotCompilable(waiting.get(0), "reads conclusions that feed back into themselves");
            }
            ready.forEach(rule -> compiled.add(new MetricRuleCompiler(this, rule).compile()));
            waiting.removeIf(isReady);
        }
        return new CompiledMetricRules(set.target(), compiled);
    }

    boolean isEverConcluded(Node predicate) {
        return rules.stream().flatMap(rule -> predicates(rule.getHead())).anyMatch(predicate::equals);
    }

    private static Stream<Node> predicates(ClauseEntry[] clauses) {
        return MetricRuleSet.clauses(clauses, TriplePattern.class).map(TriplePattern::getPredicate);
    }
}
