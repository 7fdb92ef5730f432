package weir.quality.ontology;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.jena.graph.Node;
import org.apache.jena.graph.Triple;
import org.apache.jena.vocabulary.RDFS;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.quality.metric.MetricKind;

/** Refuses the terms of Weir's namespace that do not exist, or that stand where nothing would read them. */
public final class OntologyVocabularyValidator {
    public static final Parameter COMBINE =
            Parameter.optional("combine", Parameter.Kind.TEXT, "dq:Mean, dq:Min, dq:Max or dq:Sum");
    public static final Parameter DIMENSION =
            Parameter.optional("dimension", Parameter.Kind.TEXT, "what the metric measures, such as dq:consistency");

    private OntologyVocabularyValidator() {}

    public static void checkTerms(Ontology ontology, List<MetricKind> kinds) {
        var known = new TreeSet<String>();
        new OntologyParser(OntologyFileResolver.shipped(MetricKind.DQ).orElseThrow())
                .triples.stream()
                        .map(stated -> stated.triple().getSubject())
                        .filter(OntologyVocabularyValidator::isOurs)
                        .forEach(term -> known.add(Ontology.localName(term)));
        for (MetricKind kind : kinds) {
            known.add(kind.describe().name());
            kind.describe().parameters().forEach(property -> known.add(property.name()));
        }
        for (Triple triple : ontology.triples()) {
            for (Node term : List.of(triple.getPredicate(), triple.getObject())) {
                if (isOurs(term) && !Ontology.localName(term).isEmpty() && !known.contains(Ontology.localName(term))) {
                    throw ScriptException.unknown(
                            ontology.placeOf(triple, term), "term of dq:", Ontology.localName(term), known);
                }
            }
        }
    }

    /** Refuses a property that a resource has itself, but that is none of those it can have. */
    public static void checkProperties(Ontology ontology, Node resource, String what, List<Parameter> properties) {
        List<String> names = properties.stream().map(Parameter::name).toList();
        for (Triple triple : ontology.about(resource)) {
            Node property = triple.getPredicate();
            if (!isOurs(property)
                    && resource.isURI()
                    && property.getNameSpace().equals(resource.getNameSpace())
                    && names.contains(Ontology.localName(property))) {
                throw new ScriptException(
                        ontology.placeOf(triple, property),
                        "this property has your own prefix, so nothing reads it; write dq:"
                                + Ontology.localName(property));
            }
            if (isOurs(triple.getPredicate()) && !names.contains(Ontology.localName(triple.getPredicate()))) {
                throw new ScriptException(
                        ontology.placeOf(triple, triple.getPredicate()),
                        what + " takes no dq:" + Ontology.localName(triple.getPredicate()) + "; it takes "
                                + String.join(", ", names));
            }
        }
    }

    /** Refuses what has a metric's properties, but is no metric, no class, and no part of either. */
    public static void checkStrays(Ontology ontology, Set<Node> metrics) {
        Set<Node> named = ontology.triples().stream().map(Triple::getObject).collect(Collectors.toSet());
        for (Node subject : ontology.subjects()) {
            boolean accounted = metrics.contains(subject)
                    || named.contains(subject)
                    || !ontology.objects(subject, RDFS.Nodes.subClassOf).isEmpty();
            if (!accounted
                    && !isOurs(subject)
                    && ontology.about(subject).stream().anyMatch(triple -> isOurs(triple.getPredicate()))) {
                throw new ScriptException(
                        ontology.placeOf(subject),
                        "this has a metric's properties, but is of no kind of metric; give it one, as in 'a dq:Range'");
            }
        }
    }

    private static boolean isOurs(Node term) {
        return term.isURI() && term.getURI().startsWith(MetricKind.DQ);
    }
}
