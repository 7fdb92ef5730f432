package weir.engine.runtime.source;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import weir.api.data.Schema;
import weir.api.io.Sink;
import weir.api.plugin.Options;
import weir.api.problem.ScriptException;
import weir.engine.planner.plugins.QueryEnvironment;

/** Where a query's results go. */
public record SinkDefinition(String name, Options options, Path folder) {
    /** A sink that touches nothing until it is opened, and what tells of its connection. */
    public record CreatedSink(Sink sink, DeclaredEndpoint endpoint) {}

    /**
     * Checks the options and makes the sink.
     *
     * @param schema empty before any query is known
     * @param revises whether the first column is the op of EMIT CHANGES
     */
    public CreatedSink create(QueryEnvironment environment, Schema schema, boolean revises) {
        return create(environment, schema, revises, false);
    }

    /** @param live whether it is for a live query */
    public CreatedSink create(QueryEnvironment environment, Schema schema, boolean revises, boolean live) {
        var endpoint = new DeclaredEndpoint(environment, name, options, folder, live);
        return new CreatedSink(
                endpoint.connect(List.of(), transport -> {
                    if (!options.has(Sink.KEY)
                            || schema.size() == 0
                            || !transport.describe().parameters().contains(Sink.KEY)) {
                        return transport.sink(endpoint, schema);
                    }
                    Schema written = new Schema(schema.fields().subList(revises ? 1 : 0, schema.size()));
                    int[] key = keyIn(written);
                    return new UpsertConverter(transport.sink(endpoint, written), key, revises);
                }),
                endpoint);
    }

    public String transport() {
        return DeclaredEndpoint.transportIn(options);
    }

    /** Whether the two are one sink, or lead to one file. */
    public boolean isSameAs(SinkDefinition other) {
        return name.equalsIgnoreCase(other.name) || isSameFileAs(other);
    }

    public boolean isSameFileAs(SinkDefinition other) {
        return file().isPresent() && file().equals(other.file());
    }

    public boolean isFile() {
        return file().isPresent();
    }

    /** Whether the two have the same options, and those lead to the same place. */
    public boolean isWrittenAs(SinkDefinition other) {
        return options.toMap().equals(other.options.toMap()) && file().equals(other.file());
    }

    private int[] keyIn(Schema schema) {
        if (options.list(Sink.KEY).isEmpty()) {
            throw options.wrong(Sink.KEY, "one or more of the result's columns");
        }
        return schema.indexesOf(options.list(Sink.KEY).stream()
                .map(column -> schema.find(column)
                        .orElseThrow(() ->
                                ScriptException.unknown(options.placeOf(Sink.KEY), "column", column, schema.names()))
                        .name())
                .toList());
    }

    private Optional<Path> file() {
        return options.find("path")
                .filter(path -> transport().equalsIgnoreCase("file"))
                .map(path -> folder.resolve(path.value()).toAbsolutePath().normalize());
    }
}
