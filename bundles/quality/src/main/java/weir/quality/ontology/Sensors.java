package weir.quality.ontology;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.jena.graph.Node;
import org.apache.jena.graph.Triple;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.api.problem.ScriptException;
import weir.quality.metric.Capability;
import weir.quality.rules.Terms;

/**
 * Reads what SOSA/SSN descriptions say of each sensor. A sensor has the capabilities of its classes, unless it has its own.
 *
 * @param observed the property that they must observe, if any
 */
record Sensors(Ontology ontology, @Nullable Node observed) {
    private static final String SOSA = "http://www.w3.org/ns/sosa/";
    private static final String SYSTEM = "http://www.w3.org/ns/ssn/systems/";
    private static final Set<String> FOR_PROPERTY = Set.of("http://www.w3.org/ns/ssn/forProperty");
    private static final Set<String> IDENTIFIER = Set.of(
            "http://purl.org/dc/terms/identifier", "http://schema.org/identifier", "https://schema.org/identifier");

    /** The numbers, by the value that stands for each sensor in a column: its identifier, or else its local name. */
    Map<Object, Double> stating(Capability capability, Type idType) {
        var numbers = new LinkedHashMap<Object, Double>();
        for (Node sensor : ontology.subjects()) {
            List<Triple> stated = ontology.isA(sensor, SOSA + "Sensor") ? statements(sensor, capability) : List.of();
            for (Triple statement : stated) {
                double number = Described.numberOf(statement.getObject())
                        .map(Terms::asDouble)
                        .orElseThrow(() -> new ScriptException(
                                ontology.placeOf(statement), "this must be a number; write it without quotes"));
                for (Object id : idsOf(sensor, idType)) {
                    Double other = numbers.put(id, number);
                    if (other != null && other != number) {
                        throw new ScriptException(
                                ontology.placeOf(statement),
                                "the sensor " + id + " has both " + other + " and " + number
                                        + " here; say with dq:observes which property the metric is about");
                    }
                }
            }
        }
        return numbers;
    }

    private List<Triple> statements(Node sensor, Capability capability) {
        String type = switch (capability) {
            case MIN, MAX -> "MeasurementRange";
            case ERROR -> "Accuracy";
            case STANDARD_ERROR -> "Precision";
        };
        String value = capability == Capability.MIN ? "minValue" : capability == Capability.MAX ? "maxValue" : "value";
        return objects(sensor, Set.of(SYSTEM + "hasSystemCapability"))
                .filter(each -> isForObserved(sensor, each))
                .flatMap(each -> objects(each, Set.of(SYSTEM + "hasSystemProperty")))
                .filter(property -> ontology.isA(property, SYSTEM + type))
                .flatMap(
                        property -> ontology
                                .valuesOf(property, Set.of("http://schema.org/" + value, "https://schema.org/" + value))
                                .stream())
                .toList();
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
