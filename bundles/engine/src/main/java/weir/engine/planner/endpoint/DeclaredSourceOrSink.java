package weir.engine.planner.endpoint;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.io.Encoder;
import weir.api.io.Endpoint;
import weir.api.io.Format;
import weir.api.io.Transport;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** A stream, a table or a sink, which finds its transport and its formats and refuses the options that none of them has. */
public abstract class DeclaredSourceOrSink extends QueryPlanningEnvironment implements Endpoint {
    private static final String DEFAULT_FORMAT = "csv";

    /** The extensions of other formats and of archives, which only a plug-in can give a meaning. */
    private static final Set<String> NOT_CSV = Set.of(
            ("parquet pq avro orc arrow arrows ipc feather xlsx xlsm xlsb xls ods numbers xml html htm yaml yml toml pdf doc docx"
                            + " geojson gpx kml shp gpkg db sqlite sqlite3 duckdb mdb accdb dbf h5 hdf5 nc mat npy npz pkl pickle rds sav dta"
                            + " pb protobuf msgpack cbor bson ttl nt rdf jsonld zip tar tgz bz2 xz zst lz4 snappy br 7z rar")
                    .split(" "));

    private static final Parameter TRANSPORT =
            Parameter.withDefault("transport", Parameter.Kind.TEXT, "file", "the way in or out");
    private static final Parameter FORMAT = Parameter.optional("format", Parameter.Kind.TEXT, "how the rows are spelt");

    private final String name;
    private final Options options;
    private final Path folder;

    private final Map<String, Format> formatsOfExtensions = new ConcurrentHashMap<>();
    private boolean table;

    protected DeclaredSourceOrSink(QueryPlanningEnvironment environment, String name, Options options, Path folder) {
        super(environment);

        this.name = name;
        this.options = options;
        this.folder = folder;
    }

    public static String transportIn(Options options) {
        return options.text(TRANSPORT);
    }

    /** @param others the options that the engine itself reads */
    <T> T connect(List<Parameter> others, Function<Transport, T> make) {
        Transport transport =
                plugins().named(ExtensionPoint.TRANSPORT, new Name(transportIn(options), options.placeOf(TRANSPORT)));
        var parameters = new ArrayList<Parameter>(transport.describe().parameters());
        parameters.addAll(List.of(TRANSPORT, FORMAT));
        parameters.addAll(others);
        // A misspelt key comes first, since it is the likely cause of whatever else the transport would miss.
        options.checkKeys(plus(parameters, plugins().all(ExtensionPoint.FORMAT)));
        T made = make.apply(transport);
        if (options.has(FORMAT)) {
            format("");
        }
        options.check(plus(parameters, formatsOfExtensions.values()));
        return made;
    }

    /** It is said before the source is made. */
    void setTable(boolean isTable) {
        table = isTable;
    }

    @Override
    public boolean isTable() {
        return table;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Options options() {
        return options;
    }

    @Override
    public Path folder() {
        return folder;
    }

    @Override
    public Format format(String fileName) {
        String extension = fileName.contains(".")
                ? fileName.substring(fileName.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)
                : "";
        return formatsOfExtensions.computeIfAbsent(
                extension,
                unused -> BasicTypeConversion.around(plugins().named(ExtensionPoint.FORMAT, formatName(extension))));
    }

    boolean usesFormat() {
        return !formatsOfExtensions.isEmpty();
    }

    private Name formatName(String extension) {
        if (options.has(FORMAT)) {
            return new Name(options.text(FORMAT), options.placeOf(FORMAT));
        }
        return new Name(
                plugins().all(ExtensionPoint.FORMAT).stream()
                        .filter(known -> known.extensions().contains(extension))
                        .map(known -> known.describe().name())
                        .findFirst()
                        .orElseGet(() -> formatOfUnknown(extension)),
                options.place());
    }

    private String formatOfUnknown(String extension) {
        if (NOT_CSV.contains(extension)) {
            throw new ScriptException(
                    options.place(),
                    "no installed format reads or writes ." + extension + " files, which " + name
                            + " names; use a file such as .csv or .jsonl, or install a bundle for that format");
        }
        return DEFAULT_FORMAT;
    }

    @Override
    public byte[] encode(String fileName, Schema schema, Batch rows) {
        var bytes = new ByteArrayOutputStream();
        try {
            Encoder encoder = format(fileName).encoder(this, schema, bytes);
            encoder.write(rows);
            encoder.finish();
        } catch (IOException impossibleInMemory) {
            throw new UncheckedIOException(impossibleInMemory);
        }
        return bytes.toByteArray();
    }

    private static List<Parameter> plus(List<Parameter> parameters, Collection<Format> formats) {
        return Stream.concat(
                        parameters.stream(),
                        formats.stream().flatMap(format -> format.describe().parameters().stream()))
                .toList();
    }
}
