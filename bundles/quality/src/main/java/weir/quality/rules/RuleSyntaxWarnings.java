package weir.quality.rules;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.jena.datatypes.xsd.XSDDatatype;
import org.apache.jena.datatypes.xsd.XSDDateTime;
import org.apache.jena.graph.Node;
import org.apache.jena.graph.Triple;
import org.apache.jena.reasoner.TriplePattern;
import org.apache.jena.reasoner.rulesys.Functor;
import org.apache.jena.vocabulary.RDF;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.problem.Place;
import weir.api.problem.Warnings;
import weir.quality.plan.MetricSignature;
import weir.quality.ruleset.RowToRdfMapping;

/** Warns of what Jena's rule language reads otherwise than it looks, each time with the cure. */
record RuleSyntaxWarnings(
        MetricSignature metric,
        List<RuleWithPosition> rules,
        Map<Node, Expression> inputs,
        List<Triple> background,
        Warnings warnings) {
    private static final Set<String> ORDERING = Set.of("lessThan", "greaterThan", "le", "ge");
    private static final Set<String> ARITHMETIC = Set.of("sum", "difference", "product", "quotient", "min", "max");
    private static final Pattern NUMERAL = Pattern.compile("[-+]?\\.?\\d[\\d.]*(?:[eE][-+]?\\d+)?");

    /** What is known of a variable's or a constant's values. */
    private enum ValueType {
        WHOLE,
        DECIMAL,
        FLOATING,
        TIME,
        UNORDERED,
        UNKNOWN
    }

    void warn(Place place) {
        Set<Node> concluded = rules.stream()
                .flatMap(RuleWithPosition::conclusions)
                .map(TriplePattern::getPredicate)
                .collect(Collectors.toSet());
        if (concluded.stream().noneMatch(predicate -> predicate.isVariable() || predicate.hasURI(metric.iri()))) {
            warn(
                    place,
                    "no rule concludes (?t :" + metric.name()
                            + " value), so every row has the default; add that conclusion");
        }
        for (RuleWithPosition rule : rules) {
            RuleTextSplitter.tokens(rule.text()).forEach(token -> ofToken(rule, token));
            ofPredicates(rule, concluded);
            ofTimes(rule);
            Map<Node, ValueType> types = new HashMap<>();
            rule.patterns().forEach(pattern -> ofPattern(rule, pattern, types));
            rule.calls().forEach(call -> ofCall(rule, call, types));
            ofConclusions(rule, types);
        }
    }

    private void ofConclusions(RuleWithPosition rule, Map<Node, ValueType> types) {
        Set<Node> read =
                rules.stream().flatMap(RuleWithPosition::predicatesRead).collect(Collectors.toSet());
        rule.conclusions()
                .filter(conclusion -> conclusion.getPredicate().isURI())
                .forEach(conclusion -> {
                    Node predicate = conclusion.getPredicate();
                    Node value = conclusion.getObject();
                    if (!predicate.hasURI(metric.iri())) {
                        if (!read.contains(predicate) && read.stream().noneMatch(Node::isVariable)) {
                            warn(
                                    rule.placeOf(predicate),
                                    "no rule reads " + RowToRdfMapping.shown(predicate)
                                            + ", so concluding it changes nothing; did you mean :" + metric.name()
                                            + "?");
                        }
                    } else if (!value.isVariable()
                            && sortOf(value, types) == ValueType.UNORDERED
                            && Double.isNaN(RowToRdfMapping.valueOf(value))) {
                        warn(
                                rule.placeOf(value),
                                RowToRdfMapping.shown(value)
                                        + " is no number, and gives the metric no value; conclude one, such as 0");
                    }
                });
    }

    private void ofToken(RuleWithPosition rule, String token) {
        if (token.equals("true") || token.equals("false")) {
            warn(
                    rule.placeOf(token),
                    "a bare " + token + " is an IRI in a rule, and matches no value; write '" + token
                            + "'^^xsd:boolean");
        } else if (NUMERAL.matcher(token).matches()) {
            boolean startsRight = token.matches("-?\\d.*");
            if (!startsRight || !(token.contains(".") ? XSDDatatype.XSDfloat : XSDDatatype.XSDint).isValid(token)) {
                warn(
                        rule.placeOf(token),
                        token + " is no number in a rule, and compares with none; write '" + token + "'^^xsd:"
                                + (token.matches("-?\\d+") ? "long" : "double"));
            }
        }
    }

    private void ofTimes(RuleWithPosition rule) {
        Stream.concat(
                        rule.patterns().map(TriplePattern::getObject),
                        rule.calls().flatMap(call -> Stream.of(call.getArgs())))
                .filter(term -> term.isLiteral()
                        && XSDDatatype.XSDdateTime.equals(term.getLiteralDatatype())
                        && !term.getLiteralLexicalForm().matches(".*(Z|[-+]\\d\\d:\\d\\d)"))
                .forEach(time -> warn(
                        rule.placeOf(time.getLiteralLexicalForm()),
                        "a time with no zone is in no sure order with a column's; end it with Z or an offset"));
    }

    private void ofPredicates(RuleWithPosition rule, Set<Node> concluded) {
        rule.predicatesDenied()
                .filter(concluded::contains)
                .forEach(
                        predicate -> warn(
                                rule.placeOf("noValue"),
                                "noValue of " + RowToRdfMapping.shown(predicate)
                                        + ", which a rule concludes, depends on the order in which rules fire; use dq:default, or make that a metric of its own"));
        if (concluded.stream().anyMatch(Node::isVariable)) {
            return;
        }
        Set<Node> known = Stream.of(
                        concluded.stream(),
                        inputs.keySet().stream(),
                        background.stream().map(Triple::getPredicate),
                        Stream.of(RDF.Nodes.type))
                .flatMap(terms -> terms)
                .collect(Collectors.toSet());
        rule.predicatesRead()
                .filter(predicate -> predicate.isURI() && !known.contains(predicate))
                .forEach(predicate -> warn(
                        rule.placeOf(predicate),
                        "nothing has " + RowToRdfMapping.shown(predicate)
                                + ": it is no metric, no conclusion and no property in the ontology; for a column, write col:"
                                + RowToRdfMapping.shown(predicate)));
    }

    private void ofPattern(RuleWithPosition rule, TriplePattern pattern, Map<Node, ValueType> types) {
        Expression input = inputs.get(pattern.getPredicate());
        Node object = pattern.getObject();
        List<ValueType> stated = background.stream()
                .filter(triple -> triple.getPredicate().equals(pattern.getPredicate()))
                .map(triple -> sortOf(triple.getObject(), types))
                .distinct()
                .toList();
        ValueType valueType = input != null
                ? sortOf(input.type())
                : stated.contains(ValueType.DECIMAL)
                        ? ValueType.DECIMAL
                        : stated.size() == 1 ? stated.get(0) : ValueType.UNKNOWN;
        ValueType other = object.isVariable() ? types.putIfAbsent(object, valueType) : sortOf(object, types);
        if (input != null
                && !object.isVariable()
                && (object.isURI()
                        ? !object.getURI().matches("true|false")
                        : isNumber(valueType) && isQuoted(rule, object))) {
            warn(
                    rule.placeOf(pattern.getPredicate()),
                    "a " + input.type() + " never matches "
                            + (object.isURI()
                                    ? "a bare word; put a text in quotes"
                                    : "a text; write the number without quotes"));
        }
        if (other != null
                && isNumber(valueType)
                && isNumber(other)
                && (valueType != other
                        || (valueType == ValueType.FLOATING
                                && object.isLiteral()
                                && !(object.getLiteralValue() instanceof Double)))) {
            warn(
                    rule.placeOf(pattern.getPredicate()),
                    "a number in a pattern matches only one of the same type; put a new variable here, and compare it with equal(...)");
        }
    }

    private void ofCall(RuleWithPosition rule, Functor call, Map<Node, ValueType> types) {
        String name = call.getName();
        Node[] arguments = call.getArgs();
        List<ValueType> operands = Stream.of(arguments)
                .limit(2)
                .map(argument -> sortOf(argument, types))
                .toList();
        if (ORDERING.contains(name) || name.equals("equal") || name.equals("notEqual")) {
            Stream.of(arguments)
                    .filter(argument -> argument.isVariable() && !isGiven(rule, argument))
                    .forEach(variable -> warn(
                            rule.placeOf(variable),
                            "no condition gives " + variable.getName()
                                    + " a value; letter case counts in a variable's name"));
        }
        if (ORDERING.contains(name)
                && (operands.contains(ValueType.UNORDERED)
                        || Stream.of(arguments).anyMatch(argument -> isQuoted(rule, argument))
                        || (operands.contains(ValueType.TIME)
                                && operands.stream().anyMatch(RuleSyntaxWarnings::isNumber)))) {
            warn(
                    rule.placeOf(name),
                    name
                            + " orders two numbers or two times, and is false for anything else; for a text, use equal or regex");
        }
        if (ORDERING.contains(name) || ARITHMETIC.contains(name) || name.equals("equal") || name.equals("notEqual")) {
            Stream.of(arguments)
                    .filter(RuleSyntaxWarnings::isInexactFloat)
                    .forEach(number -> warn(
                            rule.placeOf(number),
                            RowToRdfMapping.shown(number)
                                    + " is a float in a rule, which is a little off the DOUBLE; write '"
                                    + RowToRdfMapping.shown(number) + "'^^xsd:double"));
        }
        if (ARITHMETIC.contains(name)) {
            boolean floating = operands.contains(ValueType.FLOATING);
            boolean known = !operands.contains(ValueType.UNKNOWN);
            if (!floating && known && (operands.contains(ValueType.DECIMAL) || name.equals("quotient"))) {
                warn(
                        rule.placeOf(name),
                        name
                                + " works in whole numbers here, so 7/2 is 3 and 0.5 is 0; make one side floating, as in 2.0 in a rule or 0.5e0 in Turtle");
            }
            types.putIfAbsent(
                    arguments[2], floating ? ValueType.FLOATING : known ? ValueType.WHOLE : ValueType.UNKNOWN);
        }
        if (name.equals("regex") && arguments[1].isLiteral() && looksLikeSearch(arguments[1].getLiteralLexicalForm())) {
            warn(rule.placeOf(name), "regex must match the whole text; to match a part, put .* around it");
        }
    }

    private static boolean isQuoted(RuleWithPosition rule, Node term) {
        return term.isLiteral()
                && term.getLiteral().isWellFormed()
                && term.getLiteralValue() instanceof String text
                && (rule.text().contains("'" + text + "'") || rule.text().contains('"' + text + '"'));
    }

    /** Whether a pattern has the variable, or a call that is no comparison. */
    private static boolean isGiven(RuleWithPosition rule, Node variable) {
        return Stream.concat(
                        rule.patterns().flatMap(MetricRuleValidator::termsOf),
                        rule.calls()
                                .filter(call -> !ORDERING.contains(call.getName())
                                        && !call.getName().matches("equal|notEqual"))
                                .flatMap(call -> Stream.of(call.getArgs())))
                .anyMatch(variable::equals);
    }

    private static boolean looksLikeSearch(String regex) {
        return regex.startsWith("^") != regex.endsWith("$") && !regex.contains(".*");
    }

    private static boolean isInexactFloat(Node term) {
        return term.isLiteral()
                && term.getLiteral().isWellFormed()
                && term.getLiteralValue() instanceof Float number
                && number.doubleValue() != RowToRdfMapping.asDouble(number);
    }

    private static boolean isNumber(ValueType valueType) {
        return valueType == ValueType.WHOLE || valueType == ValueType.DECIMAL || valueType == ValueType.FLOATING;
    }

    private static ValueType sortOf(Type type) {
        return switch (type.kind()) {
            case BIGINT -> ValueType.WHOLE;
            case DOUBLE, DECIMAL -> ValueType.FLOATING;
            case TIMESTAMP -> ValueType.TIME;

            case STRING, BOOLEAN, INTERVAL, BYTES, ARRAY, ROW, MAP -> ValueType.UNORDERED;
        };
    }

    private static ValueType sortOf(Node term, Map<Node, ValueType> types) {
        if (!term.isLiteral() || !term.getLiteral().isWellFormed()) {
            return term.isVariable() ? types.getOrDefault(term, ValueType.UNKNOWN) : ValueType.UNORDERED;
        }
        Object value = term.getLiteralValue();
        if (value instanceof Number) {
            return value instanceof Float || value instanceof Double
                    ? ValueType.FLOATING
                    : value instanceof BigDecimal ? ValueType.DECIMAL : ValueType.WHOLE;
        }
        // A text that looks like a number has had its own warning.
        return value instanceof XSDDateTime
                ? ValueType.TIME
                : NUMERAL.matcher(value.toString()).matches() ? ValueType.UNKNOWN : ValueType.UNORDERED;
    }

    private void warn(Place place, String message) {
        warnings.warn("traps in rules at " + place, place + ": " + message);
    }
}
