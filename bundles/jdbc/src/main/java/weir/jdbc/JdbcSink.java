package weir.jdbc;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.io.Endpoint;
import weir.api.io.Sink;
import weir.api.plugin.Options;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;

/** Keeps the rows since the last commit, and writes them in one transaction, which is repeated whole after a lost connection. */
final class JdbcSink implements Sink {
    private static final String UNIQUE_VIOLATION = "23505";

    private final Endpoint endpoint;
    private final Schema schema;
    private final TableName table;
    private final List<String> key;
    private final Line line;
    private final List<Batch> pending = new ArrayList<>();
    private @Nullable Target target;

    private record Change(List<@Nullable Object> row, boolean deletes) {}

    JdbcSink(Endpoint endpoint, Database database, Schema schema) {
        this.endpoint = endpoint;
        this.schema = schema;
        Options options = endpoint.options();
        table = TableName.of(options);
        for (String name : schema.names()) {
            if (Collections.frequency(schema.names(), name) > 1) {
                throw new ScriptException(
                        options.place(), "the result has two columns named " + name + "; rename one with AS");
            }
        }
        key = schema.size() == 0
                ? List.of()
                : options.list(KEY).stream()
                        .map(name -> schema.find(name)
                                .orElseThrow(() ->
                                        ScriptException.unknown(options.placeOf(KEY), "column", name, schema.names())))
                        .map(Field::name)
                        .distinct()
                        .toList();
        line = new Line(database, endpoint.name() + " cannot write to the table " + table);
    }

    @Override
    public void open() throws IOException {
        endpoint.persist(() -> line.run(this::target));
    }

    @Override
    public void write(Batch rows) {
        pending.add(rows);
    }

    @Override
    public byte[] prepare() {
        return new byte[0];
    }

    @Override
    public void commit(byte[] prepared) throws IOException {
        if (pending.isEmpty()) {
            return;
        }
        List<Batch> batches = List.copyOf(pending);
        endpoint.persist(() -> line.run((connection, fresh) -> {
            Target open = target(connection, fresh);
            if (key.isEmpty()) {
                for (Batch rows : batches) {
                    open.insert(
                            IntStream.range(0, rows.size()).mapToObj(rows::row).toList());
                }
            } else {
                change(open, batches);
            }
            connection.commit();
            return open;
        }));
        pending.clear();
    }

    @Override
    public void close() {
        line.close();
    }

    private Target target(Connection connection, boolean fresh) throws SQLException {
        if (fresh || target == null) {
            target = Target.open(connection, table, schema, key, endpoint.zone());
        }
        return target;
    }

    private void change(Target open, List<Batch> batches) throws SQLException {
        List<Integer> columns = key.stream().map(schema::indexOf).toList();
        var deleted = new ArrayList<List<@Nullable Object>>();
        var kept = new ArrayList<List<@Nullable Object>>();
        lastChanges(batches, columns).forEach(change -> (change.deletes ? deleted : kept).add(change.row));
        for (int column : columns) {
            if (!open.columns().get(column).slot().nullable()
                    && kept.stream().anyMatch(row -> row.get(column) == null)) {
                throw new RunException(endpoint.name() + ": a row has NULL in the key column "
                        + schema.names().get(column)
                        + ", which the table " + table
                        + " does not allow; replace it with COALESCE, leave such rows out,"
                        + " or create the table with no primary key");
            }
        }
        for (boolean first = true; ; first = false) {
            try {
                open.delete(deleted, columns);
                open.upsert(kept, columns);
                return;
            } catch (SQLException failure) {
                // Another writer may have inserted a key between the update and the insertion.
                if (!first || !UNIQUE_VIOLATION.equals(failure.getSQLState())) {
                    throw failure;
                }
                open.connection().rollback();
            }
        }
    }

    private static Collection<Change> lastChanges(List<Batch> batches, List<Integer> columns) {
        var changes = new LinkedHashMap<List<@Nullable Object>, Change>();
        for (Batch rows : batches) {
            for (int row = 0; row < rows.size(); row++) {
                List<@Nullable Object> values = rows.row(row);
                var identity = new ArrayList<@Nullable Object>();
                // Adding zero makes -0 the same key as 0.
                columns.forEach(column -> identity.add(
                        values.get(column) instanceof Double real ? (Object) (real + 0.0) : values.get(column)));
                changes.put(identity, new Change(values, rows.isRetraction(row)));
            }
        }
        return changes.values();
    }
}
