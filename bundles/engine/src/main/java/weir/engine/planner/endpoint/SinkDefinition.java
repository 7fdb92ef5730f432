package weir.engine.planner.endpoint;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import weir.api.data.Schema;
import weir.api.io.Sink;
import weir.api.plugin.Options;
import weir.api.problem.ScriptException;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** Where a query's results go. */
public record SinkDefinition(String name, Options options, Path folder) {
    /** @param key the columns by which the sink upserts, among those after the op; none if it appends */
    public record CreatedSink(Sink sink, int[] key, BasicTypeConversion conversion) {}

    /**
     * Checks the options.
     *
     * @param schema empty before any query is known
     * @param revises whether the first column is the op of EMIT CHANGES
     */
    public void check(QueryPlanningEnvironment environment, Schema schema, boolean revises) {
        var unused = create(new OptionCheckingEndpoint(environment, name, options, folder), schema, revises);
    }

    /** Checks the options and makes the transport's sink, which touches nothing until it is opened. */
    public CreatedSink create(DeclaredSourceOrSink endpoint, Schema schema, boolean revises) {
        return endpoint.connect(List.of(), transport -> {
            var conversion = new BasicTypeConversion(transport::takes, endpoint.zone());
            if (!options.has(Sink.KEY)
                    || schema.size() == 0
                    || !transport.describe().parameters().contains(Sink.KEY)) {
                return new CreatedSink(transport.sink(endpoint, conversion.convert(schema)), new int[0], conversion);
            }
            Schema written = new Schema(schema.fields().subList(revises ? 1 : 0, schema.size()));
            int[] key = keyIn(written);
            return new CreatedSink(transport.sink(endpoint, conversion.convert(written)), key, conversion);
        });
    }

    public String transport() {
        return DeclaredSourceOrSink.transportIn(options);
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
