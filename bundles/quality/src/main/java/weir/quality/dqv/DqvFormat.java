package weir.quality.dqv;

import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.jena.atlas.io.IndentedWriter;
import org.apache.jena.atlas.lib.IRILib;
import org.apache.jena.graph.Node;
import org.apache.jena.graph.NodeFactory;
import org.apache.jena.graph.Triple;
import org.apache.jena.riot.system.StreamRDF;
import org.apache.jena.riot.writer.WriterStreamRDFBlocks;
import org.apache.jena.sparql.util.Context;
import org.apache.jena.vocabulary.RDF;
import org.apache.jena.vocabulary.XSD;
import weir.api.data.Batch;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.io.Encoder;
import weir.api.io.Endpoint;
import weir.api.io.Format;
import weir.api.plugin.Description;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.quality.ontology.Jena;
import weir.quality.rules.Terms;

/** Writes each row as a resource with its other columns, and each of its quality attributes as a measurement on it. */
public final class DqvFormat implements Format {
    private static final String DQV = "http://www.w3.org/ns/dqv#";
    private static final Parameter MEASUREMENTS = Parameter.optional(
            "measurements", Parameter.Kind.TEXT, "the columns that are quality attributes; by default, every DOUBLE");
    private static final Parameter METRICS = Parameter.withDefault(
            "metrics",
            Parameter.Kind.TEXT,
            "urn:weir:metric#",
            "the namespace of the metrics that those columns are named after");

    @Override
    public Description describe() {
        return Description.of("dqv", "Quality measurements in Turtle.", MEASUREMENTS, METRICS);
    }

    @Override
    public List<String> extensions() {
        return List.of("ttl");
    }

    @Override
    public Encoder encoder(Endpoint endpoint, Schema schema, OutputStream out) {
        Options options = endpoint.options();
        List<String> measured = options.has(MEASUREMENTS)
                ? options.list(MEASUREMENTS)
                : schema.fields().stream()
                        .filter(field -> field.type() == Type.DOUBLE)
                        .map(Field::name)
                        .toList();
        for (String name : measured) {
            if (!schema.has(name)) {
                throw ScriptException.unknown(options.placeOf(MEASUREMENTS), "column", name, schema.names());
            }
        }
        if (!options.text(METRICS).matches("[A-Za-z][\\w+.-]*:[^\\s<>\"{}|^`\\\\]*")) {
            throw options.wrong(METRICS, "the start of an IRI, such as 'urn:example:weather#'");
        }
        return Jena.call(() -> new Measurements(schema, measured, options.text(METRICS), out));
    }

    private static final class Measurements implements Encoder {
        private final List<String> columns;
        private final List<String> measured;
        private final String metrics;
        private final IndentedWriter text;
        private final StreamRDF turtle;
        private long rows;

        Measurements(Schema schema, List<String> measured, String metrics, OutputStream out) {
            this.measured = measured;
            this.metrics = metrics;
            columns = schema.names();
            text = new IndentedWriter(out);
            turtle = new WriterStreamRDFBlocks(text, new Context());
        }

        @Override
        public void write(Batch batch) {
            for (int row = 0; row < batch.size(); row++) {
                if (rows++ == 0) {
                    turtle.start();
                    new TreeMap<>(Map.of("dqv", DQV, "col", Terms.COLUMNS, "xsd", XSD.NS, "", metrics))
                            .forEach(turtle::prefix);
                }
                write(batch, row, NodeFactory.createBlankNode("row" + rows));
            }
        }

        private void write(Batch batch, int row, Node result) {
            var measurements = new ArrayList<Triple>();
            for (int column = 0; column < columns.size(); column++) {
                if (batch.column(column).isNull(row)) {
                    continue;
                }
                String name = IRILib.encodeUriComponent(columns.get(column));
                Node value = Terms.nodeOf(batch.column(column), row);
                if (measured.contains(columns.get(column))) {
                    Node measurement = NodeFactory.createBlankNode("row" + rows + "value" + column);
                    measurements.add(Triple.create(measurement, RDF.Nodes.type, dqv("QualityMeasurement")));
                    measurements.add(
                            Triple.create(measurement, dqv("isMeasurementOf"), NodeFactory.createURI(metrics + name)));
                    measurements.add(Triple.create(measurement, dqv("computedOn"), result));
                    measurements.add(Triple.create(measurement, dqv("value"), value));
                } else {
                    turtle.triple(Triple.create(result, NodeFactory.createURI(Terms.COLUMNS + name), value));
                }
            }
            measurements.forEach(turtle::triple);
        }

        private static Node dqv(String term) {
            return NodeFactory.createURI(DQV + term);
        }

        @Override
        public void flush() {
            text.flush();
        }

        @Override
        public void finish() {
            if (rows > 0) {
                turtle.finish();
            }
            flush();
        }
    }
}
