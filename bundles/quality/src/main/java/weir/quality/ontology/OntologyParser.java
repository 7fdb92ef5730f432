package weir.quality.ontology;

import com.apicatalog.jsonld.JsonLdOptions;
import jakarta.json.JsonException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.jena.atlas.AtlasException;
import org.apache.jena.graph.Node;
import org.apache.jena.graph.Triple;
import org.apache.jena.irix.IRIxResolver;
import org.apache.jena.riot.Lang;
import org.apache.jena.riot.RDFParserRegistry;
import org.apache.jena.riot.lang.LabelToNode;
import org.apache.jena.riot.lang.LangJSONLD11;
import org.apache.jena.riot.system.ErrorHandler;
import org.apache.jena.riot.system.FactoryRDF;
import org.apache.jena.riot.system.ParserProfile;
import org.apache.jena.riot.system.ParserProfileWrapper;
import org.apache.jena.riot.system.RiotLib;
import org.apache.jena.riot.system.StreamRDF;
import org.apache.jena.riot.system.StreamRDFBase;
import org.apache.jena.shared.JenaException;
import org.apache.jena.sparql.core.Quad;
import org.apache.jena.sparql.util.Context;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;

/** Parses one document as Turtle, RDF/XML or JSON-LD, by its extension. Nothing that it names is fetched. */
final class OntologyParser {
    /** @param line where the parser was when it made the triple, or 0 */
    record StatedTriple(Triple triple, long line) {}

    final List<StatedTriple> triples = new ArrayList<>();
    final Map<String, String> prefixes = new TreeMap<>();

    private final OntologyFile document;
    private long line;

    OntologyParser(OntologyFile document) {
        this.document = document;
        Lang lang = langOf(document.name().toLowerCase(Locale.ROOT));
        String base = document.file()
                .map(file -> file.toAbsolutePath().toUri().toString())
                .orElse(document.name());
        var context = new Context();
        context.set(LangJSONLD11.JSONLD_OPTIONS, new JsonLdOptions((url, options) -> {
            throw new ScriptException(
                    document.at(document.find(url.toString(), 0)),
                    "the context " + url
                            + " is refused: an ontology never reaches the network; write the context into the file");
        }));
        try {
            RDFParserRegistry.getFactory(lang)
                    .create(lang, profile(base))
                    .read(new StringReader(document.text()), base, lang.getContentType(), sink(), context);
        } catch (JenaException | AtlasException | JsonException failure) {
            throw Stream.iterate((Throwable) failure, Objects::nonNull, Throwable::getCause)
                    .filter(ScriptException.class::isInstance)
                    .map(ScriptException.class::cast)
                    .findFirst()
                    .orElseGet(() -> wrong(String.valueOf(failure.getMessage()), line, 1));
        } catch (StackOverflowError tooDeep) {
            throw wrong("it nests too deeply", line, 1);
        }
    }

    private static Lang langOf(String name) {
        return name.matches(".*\\.(rdf|owl|xml)")
                ? Lang.RDFXML
                : name.matches(".*\\.(jsonld|json)") ? Lang.JSONLD : Lang.TURTLE;
    }

    private ParserProfile profile(String base) {
        // Blank nodes get the same labels on every load, so that equal queries have equal plans.
        FactoryRDF factory = RiotLib.factoryRDF(
                LabelToNode.createScopeByDocumentHash(UUID.nameUUIDFromBytes(base.getBytes(StandardCharsets.UTF_8))));
        return new ParserProfileWrapper(RiotLib.createParserProfile(
                factory, errors(), IRIxResolver.create(base).build(), false)) {
            @Override
            public Triple createTriple(Node subject, Node predicate, Node object, long at, long column) {
                line = Math.max(0, at);
                return super.createTriple(subject, predicate, object, at, column);
            }
        };
    }

    private StreamRDF sink() {
        return new StreamRDFBase() {
            @Override
            public void triple(Triple triple) {
                triples.add(new StatedTriple(triple, line));
            }

            @Override
            public void quad(Quad quad) {
                triple(quad.asTriple());
            }

            @Override
            public void prefix(String prefix, String iri) {
                prefixes.put(prefix, iri);
            }
        };
    }

    private ErrorHandler errors() {
        return new ErrorHandler() {
            @Override
            public void warning(String message, long at, long column) {
                // What matters to a metric is checked where it is read.
            }

            @Override
            public void error(String message, long at, long column) {
                throw wrong(message, at, column);
            }

            @Override
            public void fatal(String message, long at, long column) {
                throw wrong(message, at, column);
            }
        };
    }

    private ScriptException wrong(String message, long at, long column) {
        String cure = message.contains("Undefined prefix")
                ? "; declare it at the top, as in @prefix dq: <urn:weir:dq#> ."
                : message.contains("DOT") ? "; end each statement with '.', and part its properties with ';'" : "";
        Place place = document.at(document.startOf(at) + (int) Math.max(0, column - 1));
        return new ScriptException(
                place,
                "this is not valid "
                        + langOf(document.name().toLowerCase(Locale.ROOT)).getLabel() + ": "
                        + message.lines().findFirst().orElse("") + cure);
    }
}
