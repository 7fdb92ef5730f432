package weir.quality.declaration;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.jena.graph.Node;
import org.apache.jena.graph.Triple;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.api.problem.ScriptException;
import weir.quality.metric.Capability;
import weir.quality.ontology.Ontology;
import weir.quality.ruleset.RowToRdfMapping;

/**
 * Reads what SOSA/SSN descriptions say of each sensor. A sensor has the capabilities of its classes, unless it has its own.
 *
 * @param observed the property that they must observe, if any
 * @param asVersion1 whether an error is its {@code schema:value}, whatever the unit
 */
record SensorCapabilityReader(Ontology ontology, @Nullable Node observed, boolean asVersion1) {
    private static final String SOSA = "http://www.w3.org/ns/sosa/";
    private static final String SYSTEM = "http://www.w3.org/ns/ssn/systems/";
    private static final String OM = "http://www.ontology-of-units-of-measure.org/resource/om-2/";
    private static final String RANGE = "MeasurementRange";
    private static final Set<String> FOR_PROPERTY = Set.of("http://www.w3.org/ns/ssn/forProperty");
    private static final Set<String> IDENTIFIER = Set.of(
            "http://purl.org/dc/terms/identifier", "http://schema.org/identifier", "https://schema.org/identifier");

    private static final Set<String> UNIT = Set.of(
            "http://schema.org/unitCode",
            "https://schema.org/unitCode",
            "http://schema.org/unitText",
            "https://schema.org/unitText",
            "http://qudt.org/schema/qudt/unit",
            "http://qudt.org/schema/qudt/hasUnit",
            "http://qudt.org/1.1/schema/qudt#unit",
            OM + "hasUnit");
    private static final Set<String> VALUE = Set.of(
            "http://schema.org/value",
            "https://schema.org/value",
            "http://qudt.org/schema/qudt/value",
            "http://qudt.org/schema/qudt/numericValue",
            "http://qudt.org/1.1/schema/qudt#numericValue",
            OM + "hasNumericalValue");
    private static final Set<String> LEAST = Set.of("http://schema.org/minValue", "https://schema.org/minValue");
    private static final Set<String> GREATEST = Set.of("http://schema.org/maxValue", "https://schema.org/maxValue");

    /** As a sign, a word, the UN/CEFACT code, or the name in QUDT or OM; and what follows it, as in "%RH" or "% FS". */
    private static final Pattern PERCENT = Pattern.compile("(?i)(?:%|per ?cent(?:age)?|P1$)[ _-]*(.*)");

    private static final Pattern FULL_SCALE = Pattern.compile("(?i)(of )?(F\\.?S\\.?|full.?scale|span|range)");
    private static final Pattern HUMIDITY = Pattern.compile("(?i)R\\.?H\\.?");

    /** The numbers, by the value that stands for each sensor in a column: its identifier, or else its local name. */
    Map<Object, Double> stating(Capability capability, Type idType) {
        var numbers = new LinkedHashMap<Object, Double>();
        for (Node sensor : ontology.subjects()) {
            List<StatedCapability> all =
                    ontology.isA(sensor, SOSA + "Sensor") ? statedOf(sensor, capability) : List.of();
            for (StatedCapability stated : all) {
                for (Object id : idsOf(sensor, idType)) {
                    Double other = numbers.put(id, stated.number);
                    if (other != null && other != stated.number) {
                        throw new ScriptException(
                                ontology.placeOf(stated.by),
                                "the sensor " + id + " has both " + other + " and " + stated.number
                                        + " here; say with dq:observes which property the metric is about");
                    }
                }
            }
        }
        return numbers;
    }

    private record StatedCapability(double number, Triple by) {}

    private List<StatedCapability> statedOf(Node sensor, Capability capability) {
        return switch (capability) {
            case MIN -> rangeEnds(sensor, LEAST);
            case MAX -> rangeEnds(sensor, GREATEST);
            case ERROR -> errors(sensor, "Accuracy", false);
            case RELATIVE_ERROR -> errors(sensor, "Accuracy", true);
            case STANDARD_ERROR -> errors(sensor, "Precision", false);
            case RELATIVE_STANDARD_ERROR -> errors(sensor, "Precision", true);
        };
    }

    private List<StatedCapability> rangeEnds(Node sensor, Set<String> end) {
        return properties(sensor, RANGE).flatMap(range -> numbers(range, end)).toList();
    }

    /** Of a least and a greatest error, the larger holds in both directions. */
    private List<StatedCapability> errors(Node sensor, String type, boolean relative) {
        if (asVersion1) {
            return relative
                    ? List.of()
                    : properties(sensor, type)
                            .flatMap(property ->
                                    numbers(property, Set.of("http://schema.org/value", "https://schema.org/value")))
                            .toList();
        }
        var errors = new ArrayList<StatedCapability>();
        for (Node property : properties(sensor, type).toList()) {
            StatedCapability worst = Stream.of(VALUE, LEAST, GREATEST)
                    .flatMap(term -> numbers(property, term))
                    .max(Comparator.comparingDouble(stated -> Math.abs(stated.number)))
                    .orElse(null);
            if (worst == null) {
                continue;
            }
            Optional<String> percentOf = percentOf(property).filter(rest -> !isInPercent(sensor, rest));
            boolean ofRange = percentOf.filter(FULL_SCALE.asMatchPredicate()).isPresent();
            if (relative == (percentOf.isPresent() && !ofRange)) {
                double size = Math.abs(worst.number) * (ofRange ? widthOfRange(sensor, worst.by) : 1);
                errors.add(new StatedCapability(percentOf.isPresent() ? size / 100 : size, worst.by));
            }
        }
        return errors;
    }

    /** Whether the sensor's values are percentages themselves, so that an error in percent is in their own unit. */
    private boolean isInPercent(Node sensor, String afterSign) {
        return HUMIDITY.matcher(afterSign).matches()
                || (afterSign.isEmpty()
                        && properties(sensor, RANGE)
                                .anyMatch(range -> percentOf(range).isPresent()));
    }

    private double widthOfRange(Node sensor, Triple error) {
        List<StatedCapability> least = rangeEnds(sensor, LEAST);
        List<StatedCapability> greatest = rangeEnds(sensor, GREATEST);
        if (least.size() != 1 || greatest.size() != 1) {
            throw new ScriptException(
                    ontology.placeOf(error),
                    "this is a share of the full scale; give the sensor one ssn-system:MeasurementRange with both its ends");
        }
        return greatest.get(0).number - least.get(0).number;
    }

    /** If its unit is percent, what the unit says after that. */
    private Optional<String> percentOf(Node property) {
        return objects(property, UNIT)
                .map(unit -> PERCENT.matcher(
                        unit.isURI()
                                ? Ontology.localName(unit)
                                : Ontology.textOf(unit).strip()))
                .filter(Matcher::matches)
                .map(percent -> percent.group(1))
                .findFirst();
    }

    private Stream<StatedCapability> numbers(Node property, Set<String> term) {
        return ontology.valuesOf(property, term).stream()
                .map(statement -> new StatedCapability(
                        OntologyResource.numberOf(statement.getObject())
                                .map(RowToRdfMapping::asDouble)
                                .orElseThrow(() -> new ScriptException(
                                        ontology.placeOf(statement), "this must be a number; write it without quotes")),
                        statement));
    }

    private Stream<Node> properties(Node sensor, String type) {
        return objects(sensor, Set.of(SYSTEM + "hasSystemCapability"))
                .filter(each -> isForObserved(sensor, each))
                .flatMap(each -> objects(each, Set.of(SYSTEM + "hasSystemProperty")))
                .filter(property -> ontology.isA(property, SYSTEM + type));
    }

    private boolean isForObserved(Node sensor, Node capability) {
        List<Node> own = objects(capability, FOR_PROPERTY).toList();
        return observed == null
                || (own.isEmpty() ? objects(sensor, Set.of(SOSA + "observes")).toList() : own).contains(observed);
    }

    private List<Object> idsOf(Node sensor, Type type) {
        List<String> stated = objects(sensor, IDENTIFIER).map(Ontology::textOf).toList();
        List<String> ids = stated.isEmpty() && sensor.isURI() ? List.of(Ontology.localName(sensor)) : stated;
        if (ids.isEmpty() || (type == Type.BIGINT && !ids.stream().allMatch(id -> id.matches("-?\\d{1,18}")))) {
            throw new ScriptException(
                    ontology.placeOf(sensor),
                    "no value of a " + type
                            + " column can name this sensor; give it a dcterms:identifier that one can");
        }
        return ids.stream()
                .<Object>map(id -> type == Type.BIGINT ? Long.valueOf(id) : id)
                .toList();
    }

    private Stream<Node> objects(Node resource, Set<String> property) {
        return ontology.valuesOf(resource, property).stream().map(Triple::getObject);
    }
}
