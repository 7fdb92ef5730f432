package weir.quality.declaration;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.jena.graph.Node;
import org.apache.jena.graph.Triple;
import weir.api.algebra.Scan;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.time.Intervals;
import weir.api.time.TimeAmount;
import weir.api.time.Timestamps;
import weir.quality.metric.MetricKind;
import weir.quality.metric.Resource;
import weir.quality.ontology.Ontology;
import weir.quality.ontology.OntologyRelationBinding;
import weir.quality.ontology.OntologyVocabularyValidator;
import weir.quality.plan.DoubleExpressionBuilder;
import weir.quality.plan.MetricSignature;
import weir.quality.ruleset.RowToRdfMapping;

/** A resource of an ontology, read for one relation. */
class OntologyResource implements Resource {
    final OntologyRelationBinding context;
    final Ontology ontology;
    final Node node;
    private final String namespace;

    OntologyResource(OntologyRelationBinding context, Node node, String namespace) {
        this.context = context;
        this.node = node;
        this.namespace = namespace;
        ontology = context.ontology();
    }

    final List<Triple> values(Parameter property) {
        return ontology.valuesOf(
                node, Set.copyOf(List.of(MetricKind.DQ + property.name(), namespace + property.name())));
    }

    private List<Triple> some(Parameter property) {
        List<Triple> values = values(property);
        if (values.isEmpty() && property.required()) {
            throw missing(property);
        }
        return values;
    }

    final Triple one(Parameter property) {
        List<Triple> values = values(property);
        if (values.isEmpty()) {
            throw missing(property);
        }
        if (values.size() > 1) {
            throw new ScriptException(
                    ontology.placeOf(values.get(1)),
                    "dq:" + property.name() + " has " + values.size() + " values here; keep one");
        }
        return values.get(0);
    }

    private ScriptException missing(Parameter property) {
        return wrong(property, "this needs dq:" + property.name() + ": " + property.help());
    }

    @Override
    public final boolean has(Parameter property) {
        return !values(property).isEmpty();
    }

    @Override
    public final boolean isNumber(Parameter property) {
        return numberOf(one(property).getObject()).isPresent();
    }

    @Override
    public final String text(Parameter property) {
        return textOf(one(property), property);
    }

    private String textOf(Triple value, Parameter property) {
        if (!value.getObject().isLiteral()) {
            throw new ScriptException(
                    ontology.placeOf(value), "dq:" + property.name() + " must be a text; put it in double quotes");
        }
        return Ontology.textOf(value.getObject());
    }

    @Override
    public final double number(Parameter property) {
        return numberOf(one(property).getObject())
                .map(RowToRdfMapping::asDouble)
                .filter(Double::isFinite)
                .orElseThrow(() -> wrong(
                        property, "dq:" + property.name() + " must be a number; write it without quotes, as in 0.5"));
    }

    static Optional<Number> numberOf(Node value) {
        return value.isLiteral()
                        && value.getLiteral().isWellFormed()
                        && value.getLiteralValue() instanceof Number number
                ? Optional.of(number)
                : Optional.empty();
    }

    @Override
    public final long duration(Parameter property) {
        boolean logical = Scan.under(context.relation().plan()).stream().anyMatch(Scan::hasLogicalTime);
        String text = text(property);
        Optional<Long> length = TimeAmount.parse(text)
                .filter(amount ->
                        amount.unit() != TimeAmount.Unit.MONTH && (amount.unit() == TimeAmount.Unit.TICK) == logical)
                .map(TimeAmount::length);
        return length.or(() -> logical ? Optional.empty() : isoDuration(text))
                .filter(found -> found >= 0)
                .orElseThrow(() -> wrong(
                        property,
                        "dq:" + property.name() + " must be "
                                + (logical ? "a number of ticks" : "a fixed duration, such as \"10 minutes\"")));
    }

    private static Optional<Long> isoDuration(String text) {
        try {
            return Optional.of(Duration.parse(text).toMillis());
        } catch (DateTimeParseException | ArithmeticException noDuration) {
            return Optional.empty();
        }
    }

    @Override
    public final Expression column(Parameter property) {
        return columnOf(one(property), property);
    }

    @Override
    public final List<Expression> columns(Parameter property) {
        return some(property).stream().map(value -> columnOf(value, property)).toList();
    }

    private Expression columnOf(Triple value, Parameter property) {
        Node name = value.getObject();
        return context.column(
                RowToRdfMapping.columnOf(name).orElseGet(() -> textOf(value, property)), ontology.placeOf(value));
    }

    @Override
    public final List<Expression> constants(Parameter property, Type type) {
        return some(property).stream()
                .map(value -> constant(value.getObject(), type)
                        .orElseThrow(() -> new ScriptException(
                                ontology.placeOf(value),
                                "dq:" + property.name() + " is compared with a " + type + " column, so write it like "
                                        + exampleOf(type))))
                .toList();
    }

    final Optional<Expression> constant(Node value, Type type) {
        if (!value.isLiteral() || !value.getLiteral().isWellFormed()) {
            return Optional.empty();
        }
        Optional<Number> number = numberOf(value);
        Optional<Expression> real = number.map(RowToRdfMapping::asDouble).map(DoubleExpressionBuilder::number);
        return switch (type.kind()) {
            case DOUBLE -> real;
            case BIGINT ->
                number.filter(found -> found instanceof Integer || found instanceof Long)
                        .<Expression>map(whole -> new Expression.Literal(whole.longValue(), type))
                        .or(() -> real);
            case STRING ->
                number.isPresent()
                        ? Optional.empty()
                        : Optional.of(DoubleExpressionBuilder.text(Ontology.textOf(value)));
            case BOOLEAN ->
                value.getLiteralValue() instanceof Boolean flag
                        ? Optional.of(new Expression.Literal(flag, type))
                        : Optional.empty();
            case TIMESTAMP ->
                Timestamps.parse(Ontology.textOf(value), context.context().zone()).stream()
                        .<Expression>mapToObj(time -> new Expression.Literal(time, type))
                        .findFirst();
            case DECIMAL ->
                number.flatMap(found -> exactly(found, (Type.Decimal) type)).or(() -> real);
            case INTERVAL ->
                Intervals.parse(Ontology.textOf(value)).stream()
                        .<Expression>mapToObj(length -> new Expression.Literal(length, type))
                        .findFirst();
            case BYTES, ARRAY, ROW, MAP -> Optional.empty();
        };
    }

    private static Optional<Expression> exactly(Number number, Type.Decimal type) {
        try {
            return Optional.of(new Expression.Literal(type.exactly(new BigDecimal(number.toString())), type));
        } catch (ArithmeticException | NumberFormatException unfit) {
            return Optional.empty();
        }
    }

    private static String exampleOf(Type type) {
        return switch (type.kind()) {
            case BIGINT, DOUBLE, DECIMAL -> "42, without quotes";
            case STRING -> "\"text\", in quotes";
            case BOOLEAN -> "true or false";
            case TIMESTAMP -> "\"2024-01-31 12:00:00\"";
            case INTERVAL -> "\"00:01:30\"";
            case BYTES, ARRAY, ROW, MAP -> "an expression, since the ontology has no constants of this type";
        };
    }

    @Override
    public final Expression expression(Parameter property) {
        return context.context().expression(text(property), ontology.placeOf(one(property)), context.announced());
    }

    @Override
    public final Attribute attribute(Parameter property) {
        Triple value = one(property);
        Node named = value.getObject();
        String name = named.isURI() ? Ontology.localName(named) : Ontology.textOf(named);
        MetricSignature header = Optional.ofNullable(context.headers().get(Ontology.textOf(named)))
                .or(() -> context.headers().values().stream()
                        .filter(known -> known.name().equalsIgnoreCase(name))
                        .findFirst())
                .orElseThrow(() -> ScriptException.unknown(
                        ontology.placeOf(value),
                        "metric",
                        name,
                        context.headers().values().stream()
                                .map(MetricSignature::name)
                                .toList()));
        return new Attribute(header.name(), header.marker(ontology.placeOf(value)), header.isScore());
    }

    @Override
    public final List<Resource> parts(Parameter property, List<Parameter> theirs) {
        var parts = new ArrayList<Resource>();
        for (Triple value : some(property)) {
            if (ontology.about(value.getObject()).isEmpty()) {
                throw new ScriptException(ontology.placeOf(value), "dq:" + property.name() + " is " + property.help());
            }
            OntologyVocabularyValidator.checkProperties(ontology, value.getObject(), "a dq:" + property.name(), theirs);
            parts.add(new OntologyResource(context, value.getObject(), namespace));
        }
        return parts;
    }

    @Override
    public final ScriptException wrong(Parameter property, String message) {
        List<Triple> values = values(property);
        return new ScriptException(
                values.isEmpty() ? ontology.placeOf(node) : ontology.placeOf(values.get(0)), message);
    }
}
