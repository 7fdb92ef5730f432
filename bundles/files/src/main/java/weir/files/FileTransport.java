package weir.files;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import weir.api.data.Schema;
import weir.api.io.Endpoint;
import weir.api.io.Sink;
import weir.api.io.Source;
import weir.api.io.Transport;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.syntax.ColumnDefinition;

/** Files, globs, folders and standard input. */
@Component(service = Transport.class)
public final class FileTransport implements Transport {
    static final Parameter PATH = Parameter.required(
            "path", Parameter.Kind.TEXT, "a file, which may be gzipped, a glob, a folder, or - for standard input");

    private final OpenFiles reading = new OpenFiles();

    @Override
    public Description describe() {
        return Description.of("file", "Reads files or standard input, and writes a file", PATH);
    }

    @Override
    public Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        return new FileSource(endpoint, Location.of(endpoint), columns, reading);
    }

    @Override
    public Sink sink(Endpoint endpoint, Schema schema) {
        Location location = Location.of(endpoint);
        if (location.isStandardInput()) {
            throw endpoint.options().wrong(PATH, "a file, since a query without a sink is what prints");
        }
        return new FileSink(endpoint, location, schema, reading);
    }
}
