package weir.quality.declaration;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.jena.graph.Node;
import org.apache.jena.graph.Triple;
import weir.api.bind.Operand;
import weir.api.bind.PlanContext;
import weir.api.plan.Plan;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.quality.metric.Combine;
import weir.quality.metric.Dimension;
import weir.quality.metric.MetricKind;
import weir.quality.ontology.Ontology;
import weir.quality.ontology.OntologyRelationBinding;
import weir.quality.ontology.OntologyVocabularyValidator;
import weir.quality.plan.MetricDefinition;
import weir.quality.plan.MetricSignature;
import weir.quality.plan.QualityPlaceholderStep;

/** The metrics of one ontology: its resources that are, by RDFS, of a known kind. */
final class OntologyMetrics {
    private static final int DEEPEST_CHAIN = 50;
    private static final Set<String> IN_DIMENSION = Set.of(
            MetricKind.DQ + OntologyVocabularyValidator.DIMENSION.name(), "http://www.w3.org/ns/dqv#inDimension");

    private record FoundMetric(Node node, MetricKind kind, MetricSignature header) {}

    private final Ontology ontology;
    private final Map<String, FoundMetric> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    OntologyMetrics(Ontology ontology, List<MetricKind> kinds, Place asked) {
        this.ontology = ontology;
        OntologyVocabularyValidator.checkTerms(ontology, kinds);
        Map<String, MetricKind> byClass = kinds.stream()
                .collect(Collectors.toMap(
                        kind -> kind.namespace() + kind.describe().name(), kind -> kind));
        for (Node subject : ontology.subjects()) {
            List<MetricKind> own = ontology.ancestry(subject).stream()
                    .skip(1)
                    .flatMap(List::stream)
                    .flatMap(type -> Stream.ofNullable(byClass.get(Ontology.textOf(type))))
                    .toList();
            if (!own.isEmpty()) {
                add(subject, own);
            }
        }
        OntologyVocabularyValidator.checkStrays(
                ontology, byName.values().stream().map(FoundMetric::node).collect(Collectors.toSet()));
        if (byName.isEmpty()) {
            throw new ScriptException(
                    asked,
                    "this ontology declares no metric; one looks like ':warm a dq:Range ; dq:column \"temp\" ; dq:min 15 .', where dq: is <"
                            + MetricKind.DQ + ">");
        }
    }

    private void add(Node node, List<MetricKind> kinds) {
        MetricKind kind = kinds.get(0);
        if (!node.isURI() || Ontology.localName(node).isEmpty()) {
            throw new ScriptException(
                    ontology.placeOf(node),
                    "a metric needs a name; describe it by itself, as in ':inRange a dq:Range'");
        }
        String name = Ontology.localName(node);
        if (kinds.size() > 1) {
            throw new ScriptException(
                    ontology.placeOf(node),
                    name + " is both a " + kind.describe().name() + " and a "
                            + kinds.get(1).describe().name() + "; make it two metrics");
        }
        var properties = new ArrayList<>(kind.describe().parameters());
        properties.addAll(List.of(OntologyVocabularyValidator.COMBINE, OntologyVocabularyValidator.DIMENSION));
        OntologyVocabularyValidator.checkProperties(
                ontology, node, "a dq:" + kind.describe().name(), properties);
        Combine combine = choice(
                        node,
                        Set.of(MetricKind.DQ + OntologyVocabularyValidator.COMBINE.name()),
                        Combine.values(),
                        OntologyMetrics::iriOf)
                .orElse(kind.combine());
        boolean isScore = kind.dimension()
                .or(() -> dimensionOf(node))
                .map(Dimension::isScore)
                .orElse(true);
        if (byName.put(name, new FoundMetric(node, kind, new MetricSignature(name, node.getURI(), combine, isScore)))
                != null) {
            throw new ScriptException(
                    ontology.placeOf(node),
                    "two metrics are named " + name + ", if letter case is ignored; rename one");
        }
    }

    /** A dimension from another vocabulary says nothing here. */
    private Optional<Dimension> dimensionOf(Node metric) {
        return Stream.of(Dimension.values())
                .filter(dimension -> ontology.valuesOf(metric, IN_DIMENSION).stream()
                        .anyMatch(value -> value.getObject().hasURI(iriOf(dimension))))
                .findFirst();
    }

    private static String iriOf(Dimension dimension) {
        return MetricKind.DQ + dimension.name().toLowerCase(Locale.ROOT);
    }

    private static String iriOf(Combine combine) {
        return MetricKind.DQ
                + combine.name().charAt(0)
                + combine.name().substring(1).toLowerCase(Locale.ROOT);
    }

    private <T> Optional<T> choice(Node metric, Set<String> property, T[] choices, Function<T, String> iri) {
        List<Triple> values = ontology.valuesOf(metric, property);
        Optional<T> chosen = Stream.of(choices)
                .filter(each -> values.size() == 1 && values.get(0).getObject().hasURI(iri.apply(each)))
                .findFirst();
        if (chosen.isEmpty() && !values.isEmpty()) {
            throw new ScriptException(
                    ontology.placeOf(values.get(0)),
                    "dq:" + OntologyVocabularyValidator.COMBINE.name() + " must be one of "
                            + OntologyVocabularyValidator.COMBINE.help());
        }
        return chosen;
    }

    Plan on(Operand relation, PlanContext context) {
        var headers = new LinkedHashMap<String, MetricSignature>();
        MetricSignature.of(relation.plan()).values().stream()
                .filter(inherited -> !byName.containsKey(inherited.name()))
                .forEach(inherited -> headers.put(inherited.iri(), inherited));
        byName.values().forEach(found -> headers.put(found.header.iri(), found.header));
        Plan announced = new QualityPlaceholderStep(
                        relation.plan(),
                        byName.values().stream()
                                .map(found -> MetricDefinition.announced(found.header))
                                .toList())
                .plan();
        var ontologyContext = new OntologyRelationBinding(ontology, relation, headers, announced, context);
        var definitions = new TreeMap<String, MetricDefinition>(String.CASE_INSENSITIVE_ORDER);
        byName.forEach((name, found) -> definitions.put(
                name, new MetricDefinitionBuilder(ontologyContext, found.node, found.kind, found.header).define()));
        var depths = new HashMap<String, Integer>();
        definitions.keySet().forEach(name -> depthOf(name, new ArrayList<>(), definitions, depths));
        return new QualityPlaceholderStep(relation.plan(), List.copyOf(definitions.values())).plan();
    }

    /** How long a chain of metrics one builds on. It refuses a cycle. */
    private int depthOf(
            String name, List<String> path, Map<String, MetricDefinition> definitions, Map<String, Integer> depths) {
        MetricDefinition definition = definitions.get(name);
        FoundMetric found = byName.get(name);
        if (definition == null || found == null || depths.containsKey(name)) {
            return depths.getOrDefault(name, 0);
        }
        if (path.contains(name)) {
            throw new ScriptException(
                    ontology.placeOf(found.node),
                    "these metrics build on each other in a cycle: "
                            + String.join(" -> ", path.subList(path.indexOf(name), path.size())) + " -> " + name
                            + "; take one link out");
        }
        path.add(name);
        int depth = path.size() > DEEPEST_CHAIN
                ? path.size()
                : 1
                        + definition.dependencies().stream()
                                .mapToInt(other -> depthOf(other, path, definitions, depths))
                                .max()
                                .orElse(0);
        if (depth > DEEPEST_CHAIN) {
            throw new ScriptException(
                    ontology.placeOf(found.node),
                    "more than " + DEEPEST_CHAIN + " metrics build on each other in a chain; weigh several in one");
        }
        path.remove(path.size() - 1);
        depths.put(name, depth);
        return depth;
    }
}
