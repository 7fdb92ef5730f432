package weir.quality.ruleset;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.jena.graph.Node;
import org.apache.jena.graph.NodeFactory;
import org.apache.jena.reasoner.rulesys.Builtin;
import org.apache.jena.reasoner.rulesys.BuiltinRegistry;
import org.apache.jena.reasoner.rulesys.RuleContext;
import org.apache.jena.reasoner.rulesys.builtins.BaseBuiltin;
import org.jspecify.annotations.Nullable;
import weir.api.problem.RunException;
import weir.quality.ontology.Ontology;
import weir.quality.steps.RegexFullMatcher;

/**
 * The builtins that a rule may call: those of Jena's that only look at their arguments and the graph. Each call counts
 * against a budget, since it takes a builtin to make the ever new values on which rules run without end.
 */
public final class AllowedRuleBuiltins extends BuiltinRegistry {
    public static final Set<String> ALLOWED = new TreeSet<>(List.of(
            "addOne",
            "bound",
            "difference",
            "equal",
            "ge",
            "greaterThan",
            "isBNode",
            "isDType",
            "isLiteral",
            "le",
            "lessThan",
            "listContains",
            "listNotContains",
            "max",
            "min",
            "noValue",
            "notBNode",
            "notDType",
            "notEqual",
            "notLiteral",
            "product",
            "quotient",
            "regex",
            "strConcat",
            "sum",
            "unbound",
            "uriConcat"));

    private static final Set<String> MAKING =
            Set.of("addOne", "difference", "product", "quotient", "regex", "strConcat", "sum", "uriConcat");
    private static final int MOST_NEW_VALUES = 20_000;
    private static final int LONGEST_TEXT = 1 << 20;

    private final Map<String, RegexFullMatcher> regexes = new HashMap<>();
    private final String metric;
    private int made;

    public AllowedRuleBuiltins(String metric) {
        this.metric = metric;
    }

    /** Starts the budget for another row. */
    public void reset() {
        made = 0;
    }

    @Override
    public @Nullable Builtin getImplementation(String name) {
        return ALLOWED.contains(name) ? new BudgetedBuiltin(BuiltinRegistry.theRegistry.getImplementation(name)) : null;
    }

    @Override
    public @Nullable Builtin getImplementationByURI(String uri) {
        return null;
    }

    @Override
    public void register(String name, Builtin builtin) {
        throw new UnsupportedOperationException("the builtins are fixed");
    }

    @Override
    public void register(Builtin builtin) {
        register(builtin.getName(), builtin);
    }

    /** The one matcher for a pattern. Patterns that come from rows are not kept without bound. */
    public RegexFullMatcher regex(String pattern) {
        if (regexes.size() > MOST_NEW_VALUES) {
            regexes.clear();
        }
        return regexes.computeIfAbsent(pattern, RegexFullMatcher::new);
    }

    private final class BudgetedBuiltin extends BaseBuiltin {
        private final Builtin builtin;

        BudgetedBuiltin(Builtin builtin) {
            this.builtin = builtin;
        }

        @Override
        public String getName() {
            return builtin.getName();
        }

        @Override
        public int getArgLength() {
            return builtin.getArgLength();
        }

        @Override
        public boolean isMonotonic() {
            return builtin.isMonotonic();
        }

        @Override
        public boolean bodyCall(Node[] arguments, int length, RuleContext context) {
            long text = getName().endsWith("Concat")
                    ? IntStream.range(0, length)
                            .mapToLong(index -> Ontology.textOf(getArg(index, arguments, context))
                                    .length())
                            .sum()
                    : 0;
            if (MAKING.contains(getName()) && (++made > MOST_NEW_VALUES || text > LONGEST_TEXT)) {
                throw new RunException(
                        "the rules of " + metric + " do not terminate: " + getName()
                                + " keeps making new values for one row; see that no rule's conclusion feeds its own conditions");
            }
            return getName().equals("regex")
                    ? matches(arguments, length, context)
                    : builtin.bodyCall(arguments, length, context);
        }

        /** As Jena's, but it gives up on a pattern that backtracks without end. */
        private boolean matches(Node[] arguments, int length, RuleContext context) {
            RegexFullMatcher regex = regex(textOf(getArg(1, arguments, context)));
            boolean matches = regex.matches(textOf(getArg(0, arguments, context)));
            for (int group = 1; matches && group <= Math.min(length - 2, regex.groupCount()); group++) {
                matches = context.getEnv()
                        .bind(arguments[group + 1], NodeFactory.createLiteralString(regex.group(group)));
            }
            return matches;
        }

        private String textOf(Node node) {
            return node.isBlank() ? node.getBlankNodeLabel() : Ontology.textOf(node);
        }
    }
}
