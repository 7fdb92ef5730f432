package weir.engine.io;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import weir.api.data.Schema;
import weir.api.io.Sink;
import weir.api.plugin.Options;
import weir.engine.plugins.Environment;

/** Where a query's results go. */
public record SinkDefinition(String name, Options options, Path folder) {
    /** Checks the options and makes the sink, which touches nothing until it is opened. */
    public Sink create(Environment environment, Schema schema) {
        var endpoint = new DeclaredEndpoint(environment, name, options, folder);
        return endpoint.connect(List.of(), transport -> transport.sink(endpoint, schema));
    }

    /** Whether the two are one sink, or lead to one file. */
    public boolean isSameAs(SinkDefinition other) {
        return name.equalsIgnoreCase(other.name) || (file().isPresent() && file().equals(other.file()));
    }

    private Optional<Path> file() {
        return options.find("path")
                .map(path -> folder.resolve(path.value()).toAbsolutePath().normalize());
    }
}
