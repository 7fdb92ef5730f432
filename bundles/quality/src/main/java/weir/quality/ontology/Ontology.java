package weir.quality.ontology;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.jena.graph.Node;
import org.apache.jena.graph.Triple;
import org.apache.jena.vocabulary.OWL;
import org.apache.jena.vocabulary.RDF;
import org.apache.jena.vocabulary.RDFS;
import weir.api.plugin.Options;
import weir.api.problem.Place;

/** The triples of an ontology and all that it imports, each with its place, and what RDFS makes of them. */
public final class Ontology {
    private record TripleOrigin(OntologyFile document, long line, Map<String, String> prefixes) {}

    private final OntologyFileResolver folder;
    private final Map<Triple, TripleOrigin> origins = new LinkedHashMap<>();
    private final Map<Node, List<Triple>> bySubject = new LinkedHashMap<>();
    private final Set<String> loaded = new HashSet<>();

    public Ontology(Path file, Options settings, Place asked) {
        folder = new OntologyFileResolver(file, settings);
        var waiting = new ArrayDeque<>(List.of(folder.read(file, asked)));
        while (!waiting.isEmpty()) {
            OntologyFile document = waiting.remove();
            if (loaded.add(document.file()
                    .map(path -> path.toAbsolutePath().normalize().toString())
                    .orElse(document.name()))) {
                waiting.addAll(add(document));
            }
        }
    }

    /** Gives the documents that it imports. */
    private List<OntologyFile> add(OntologyFile document) {
        var parsed = new OntologyParser(document);
        var imported = new ArrayList<OntologyFile>();
        for (OntologyParser.StatedTriple stated : parsed.triples) {
            Triple triple = stated.triple();
            if (origins.putIfAbsent(triple, new TripleOrigin(document, stated.line(), parsed.prefixes)) == null) {
                bySubject
                        .computeIfAbsent(triple.getSubject(), unused -> new ArrayList<>())
                        .add(triple);
            }
            if (triple.getPredicate().equals(OWL.imports.asNode())) {
                String iri = textOf(triple.getObject());
                imported.add(OntologyFileResolver.shipped(iri)
                        .orElseGet(() -> folder.open(iri, document, "owl:imports", placeOf(triple))));
            }
        }
        return imported;
    }

    public OntologyFileResolver folder() {
        return folder;
    }

    public Set<Triple> triples() {
        return origins.keySet();
    }

    public Set<Node> subjects() {
        return bySubject.keySet();
    }

    public List<Triple> about(Node subject) {
        return bySubject.getOrDefault(subject, List.of());
    }

    public List<Node> objects(Node subject, Node predicate) {
        return about(subject).stream()
                .filter(triple -> triple.getPredicate().equals(predicate))
                .map(Triple::getObject)
                .toList();
    }

    /** A resource, then its classes, then their superclasses, and so on, level by level. */
    public List<List<Node>> ancestry(Node resource) {
        var levels = new ArrayList<>(List.of(List.of(resource)));
        levels.addAll(closure(objects(resource, RDF.Nodes.type), RDFS.Nodes.subClassOf));
        return levels;
    }

    public boolean isA(Node resource, String type) {
        return ancestry(resource).stream().skip(1).flatMap(List::stream).anyMatch(node -> node.hasURI(type));
    }

    private List<List<Node>> closure(List<Node> start, Node step) {
        var levels = new ArrayList<List<Node>>();
        var seen = new HashSet<>(start);
        for (List<Node> level = start; !level.isEmpty(); ) {
            levels.add(level);
            level = level.stream()
                    .flatMap(node -> objects(node, step).stream())
                    .filter(seen::add)
                    .toList();
        }
        return levels;
    }

    /** The triples that give a resource a property: its own, or else those of the nearest classes that have any. */
    public List<Triple> valuesOf(Node resource, Set<String> property) {
        for (List<Node> level : ancestry(resource)) {
            List<Triple> found =
                    level.stream().flatMap(node -> stated(node, property)).toList();
            if (!found.isEmpty()) {
                var objects = new HashSet<Node>();
                return found.stream()
                        .filter(triple -> objects.add(triple.getObject()))
                        .toList();
            }
        }
        return List.of();
    }

    /** What a node says itself, or through an {@code owl:hasValue} restriction that it is a subclass of. */
    private Stream<Triple> stated(Node node, Set<String> property) {
        Stream<Triple> restricted = objects(node, RDFS.Nodes.subClassOf).stream()
                .filter(restriction -> objects(restriction, OWL.onProperty.asNode()).stream()
                        .anyMatch(named -> means(named, property)))
                .flatMap(restriction -> about(restriction).stream())
                .filter(triple -> triple.getPredicate().equals(OWL.hasValue.asNode()));
        return Stream.concat(about(node).stream().filter(triple -> means(triple.getPredicate(), property)), restricted);
    }

    private boolean means(Node predicate, Set<String> property) {
        return closure(List.of(predicate), RDFS.Nodes.subPropertyOf).stream()
                .flatMap(List::stream)
                .anyMatch(node -> node.isURI() && property.contains(node.getURI()));
    }

    public OntologyFile documentOf(Triple triple) {
        return origin(triple).document;
    }

    public Map<String, String> prefixesOf(Triple triple) {
        return origin(triple).prefixes;
    }

    /** The offset of one of a triple's nodes in its document. */
    public int offsetOf(Triple triple, Node node) {
        String words = node.isBlank()
                ? "["
                : node.isURI()
                        ? localName(node)
                        : textOf(node).strip().lines().findFirst().orElse("");
        return documentOf(triple).find(words, origin(triple).line);
    }

    public Place placeOf(Triple triple, Node node) {
        return documentOf(triple).at(offsetOf(triple, node));
    }

    /** The place of a triple's object. */
    public Place placeOf(Triple triple) {
        return placeOf(triple, triple.getObject());
    }

    /** Where a resource is first described. */
    public Place placeOf(Node resource) {
        Triple first = about(resource).get(0);
        return placeOf(first, resource);
    }

    private TripleOrigin origin(Triple triple) {
        return Objects.requireNonNull(origins.get(triple));
    }

    /** What follows an IRI's last {@code #}, {@code /} or {@code :}. */
    public static String localName(Node iri) {
        return iri.getURI().replaceFirst("^.*[#/:]", "");
    }

    /** A literal's text, or an IRI. */
    public static String textOf(Node node) {
        return node.isLiteral() ? node.getLiteralLexicalForm() : node.isURI() ? node.getURI() : "[ ]";
    }
}
