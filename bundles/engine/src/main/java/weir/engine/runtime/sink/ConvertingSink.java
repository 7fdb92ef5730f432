package weir.engine.runtime.sink;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import weir.api.algebra.RelationChanges;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.io.Sink;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.support.rows.BoxedRow;

/** Gives a sink its rows in the form that it takes. */
record ConvertingSink(Sink sink, UnaryOperator<Batch> conversion) implements Sink {
    /** @param revises whether the first column is the op of EMIT CHANGES */
    static Sink of(SinkDefinition.CreatedSink made, Schema schema, boolean revises) {
        Sink typed = made.conversion().changes(schema)
                ? new ConvertingSink(made.sink(), made.conversion()::convert)
                : made.sink();
        return made.key().length == 0
                ? typed
                : new ConvertingSink(typed, rows -> lastChanges(rows, made.key(), revises));
    }

    @Override
    public void check() throws IOException {
        sink.check();
    }

    @Override
    public void open() throws IOException {
        sink.open();
    }

    @Override
    public void reopen() throws IOException {
        sink.reopen();
    }

    @Override
    public int recover(byte[] prepared) throws IOException {
        return sink.recover(prepared);
    }

    @Override
    public void resume(byte[] prepared) throws IOException {
        sink.resume(prepared);
    }

    @Override
    public int takeOver(byte[] prepared) throws IOException {
        return sink.takeOver(prepared);
    }

    @Override
    public OptionalInt rowsPerRequest() {
        return sink.rowsPerRequest();
    }

    @Override
    public void write(Batch rows) throws IOException {
        sink.write(conversion.apply(rows));
    }

    @Override
    public void write(Batch rows, UUID id) throws IOException {
        sink.write(conversion.apply(rows), id);
    }

    /** The changes that a sink with a key takes: signs for the op column, and the last word on each key. */
    private static Batch lastChanges(Batch rows, int[] key, boolean revises) {
        Batch changes = revises ? RelationChanges.signed(rows) : rows;
        List<Column> keys = changes.columns(key);
        var lastOfKey = new HashMap<BoxedRow, Integer>();
        IntStream.range(0, changes.size()).forEach(row -> lastOfKey.put(BoxedRow.of(keys, row), row));
        return changes.take(
                lastOfKey.values().stream().mapToInt(Integer::intValue).sorted().toArray());
    }

    @Override
    public boolean prefersLargeBatches() {
        return sink.prefersLargeBatches();
    }

    @Override
    public byte[] prepare() throws IOException {
        return sink.prepare();
    }

    @Override
    public void commit(byte[] prepared) throws IOException {
        sink.commit(prepared);
    }

    @Override
    public void close() throws IOException {
        sink.close();
    }

    @Override
    public boolean isDivisible() {
        return sink.isDivisible();
    }
}
