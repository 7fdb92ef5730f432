package weir.quality.dqv;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.apache.jena.atlas.io.IndentedWriter;
import org.apache.jena.atlas.lib.IRILib;
import org.apache.jena.graph.Node;
import org.apache.jena.riot.out.NodeFormatter;
import org.apache.jena.riot.out.NodeFormatterTTL;
import org.apache.jena.riot.system.PrefixMapFactory;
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
import weir.quality.ontology.JenaClassLoading;
import weir.quality.ruleset.RowToRdfMapping;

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
        // In a file that several encoders have written, equal labels would merge rows.
        String labels = endpoint.isLiveSink() || endpoint.isDurable()
                ? "_:run" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + "row"
                : "_:row";
        return JenaClassLoading.call(
                () -> new DqvEncoder(schema, measured, options.text(METRICS), labels, endpoint.isLiveSink(), out));
    }

    /** Each triple is written at once, so that the text is whole after any row. */
    private static final class DqvEncoder implements Encoder {
        private final List<String> columns;
        private final List<String> measured;
        private final String metrics;
        private final String labels;
        private final boolean live;
        private final IndentedWriter text;
        private final Map<String, String> prefixes;
        private final NodeFormatter turtle;
        private long rows;

        /**
         * @param labels starts the labels of its blank nodes
         * @param live whether it names its columns in a comment, so that a later run can add to its file
         */
        DqvEncoder(
                Schema schema, List<String> measured, String metrics, String labels, boolean live, OutputStream out) {
            this.measured = measured;
            this.metrics = metrics;
            this.labels = labels;
            this.live = live;
            columns = schema.names();
            text = new IndentedWriter(out);
            prefixes = new TreeMap<>(Map.of("dqv", DQV, "col", RowToRdfMapping.COLUMNS, "xsd", XSD.NS, "", metrics));
            turtle = new NodeFormatterTTL(null, PrefixMapFactory.create(prefixes));
        }

        @Override
        public void write(Batch batch) {
            for (int row = 0; row < batch.size(); row++) {
                if (rows++ == 0) {
                    text.print(opening());
                }
                text.print("\n");
                write(batch, row, labels + rows);
            }
        }

        @Override
        public boolean hasSameColumnsAs(InputStream file) throws IOException {
            byte[] opening = opening().getBytes(StandardCharsets.UTF_8);
            return live && Arrays.equals(file.readNBytes(opening.length), opening);
        }

        private String opening() {
            var opening = new StringBuilder();
            prefixes.forEach((prefix, iri) -> opening.append("@prefix " + prefix + ": <" + iri + "> .\n"));
            if (live) {
                opening.append(columns.stream()
                        .map(IRILib::encodeUriComponent)
                        .collect(Collectors.joining(", ", "# columns: ", "\n")));
            }
            return opening.toString();
        }

        private void write(Batch batch, int row, String result) {
            for (int column = 0; column < columns.size(); column++) {
                if (batch.column(column).isNull(row)) {
                    continue;
                }
                String name = IRILib.encodeUriComponent(columns.get(column));
                Node value = RowToRdfMapping.nodeOf(batch.column(column), row);
                if (measured.contains(columns.get(column))) {
                    text.print("[] a dqv:QualityMeasurement ; dqv:isMeasurementOf ");
                    turtle.formatURI(text, metrics + name);
                    text.print(" ; dqv:computedOn " + result + " ; dqv:value ");
                } else {
                    text.print(result + " ");
                    turtle.formatURI(text, RowToRdfMapping.COLUMNS + name);
                    text.print(" ");
                }
                turtle.format(text, value);
                text.print(" .\n");
            }
        }

        @Override
        public void flush() {
            text.flush();
        }

        @Override
        public void finish() {
            flush();
        }
    }
}
