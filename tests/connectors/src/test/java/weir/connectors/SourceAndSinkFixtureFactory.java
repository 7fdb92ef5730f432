package weir.connectors;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import weir.api.data.Batch;
import weir.api.data.Field;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.io.Endpoint;
import weir.api.io.Sink;
import weir.api.io.Source;
import weir.api.io.Transport;
import weir.api.plugin.Description;
import weir.api.syntax.ColumnDefinition;
import weir.api.syntax.Script;
import weir.kit.Workbench;

/** Makes sources and sinks as the engine would for a declaration, for a test to drive. */
final class SourceAndSinkFixtureFactory implements Transport {
    final List<String> warnings = new CopyOnWriteArrayList<>();

    private final Transport transport;
    private Supplier<Source> sources;
    private Function<Schema, Sink> sinks;

    SourceAndSinkFixtureFactory(Transport transport, Workbench bench, Path folder, String declaration) {
        this.transport = transport;
        bench.with(this).engine().open(Map.of(), warnings::add).prepare(new Script("test.cql", declaration, folder));
    }

    SourceAndSinkFixtureFactory(Transport transport, Path folder, String declaration) {
        this(transport, RunningScript.BENCH, folder, declaration);
    }

    @Override
    public Description describe() {
        return transport.describe();
    }

    @Override
    public Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        sources = () -> transport.source(Workbench.connectable(endpoint), columns);
        return transport.source(endpoint, columns);
    }

    @Override
    public Sink sink(Endpoint endpoint, Schema schema) {
        sinks = other -> transport.sink(Workbench.connectable(endpoint), other);
        return transport.sink(endpoint, schema);
    }

    RecordByRecordReader open() throws IOException {
        return open(null);
    }

    RecordByRecordReader open(byte[] position) throws IOException {
        Source source = sources.get();
        source.open(position);
        return new RecordByRecordReader(source);
    }

    /** A sink of one BIGINT, n. */
    Sink numbers() {
        return sinks.apply(Schema.of(new Field("n", Type.BIGINT)));
    }

    static Batch batch(long... numbers) {
        return Batch.at(0, List.of(new LongColumn(Type.BIGINT, numbers, null)), numbers.length);
    }
}
