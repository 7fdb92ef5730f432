package weir.jdbc;

import static weir.jdbc.JdbcTransport.QUERY;
import static weir.jdbc.JdbcTransport.TABLE;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.io.Endpoint;
import weir.api.io.Metadata;
import weir.api.io.Records;
import weir.api.io.Source;
import weir.api.plugin.Options;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;

/**
 * Reads a table or a query once. After a lost connection it asks again, and goes on only if the answer starts with the very rows that it
 * has given, so that all its rows are those of one answer.
 */
final class JdbcSource implements Source {
    private final Endpoint endpoint;
    private final Metadata metadata;
    private final List<JdbcValueReader> readers;
    private final @Nullable TableName table;
    private final String origin;
    private final LazyJdbcConnection line;
    private @Nullable JdbcCursor cursor;
    private byte[] fingerprint = {};
    private long given;

    JdbcSource(Endpoint endpoint, JdbcUrlAndCredentials database, List<ColumnDefinition.Read> columns) {
        this.endpoint = endpoint;
        Options options = endpoint.options();
        if (options.has(TABLE) == options.has(QUERY)) {
            throw new ScriptException(options.placeOf(QUERY), "give either table or query, to say what to read");
        }
        table = options.has(TABLE) ? TableName.of(options) : null;
        origin = table == null ? "the query of " + endpoint.name() : "the table " + table;
        metadata = new Metadata(columns, Map.of(), endpoint.clock());
        readers = metadata.others().stream()
                .map(column -> new JdbcValueReader(endpoint, column))
                .toList();
        line = new LazyJdbcConnection(database, "cannot read " + origin, LazyJdbcConnection.PASSING_STATES);
    }

    @Override
    public boolean isFinite() {
        return true;
    }

    /** It does not wait for a database that is down, so that a refresh fails and keeps its old rows. */
    @Override
    public void open(byte @Nullable [] position) throws IOException {
        try {
            line.run((connection, fresh) -> ask(connection));
        } catch (IOException down) {
            throw new RunException("cannot read " + origin + ": " + down.getMessage(), down);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("reading " + origin + " was stopped");
        }
    }

    @Override
    public @Nullable Records read(int most) throws IOException {
        var rows = new ArrayList<@Nullable String[]>();
        endpoint.persist(() -> rows.addAll(line.run((connection, fresh) -> {
            JdbcCursor open = fresh ? ask(connection) : Objects.requireNonNull(cursor);
            List<@Nullable String[]> next = open.read(most);
            fingerprint = open.fingerprint();
            return next;
        })));
        if (rows.isEmpty()) {
            return null;
        }
        Records records = records(rows);
        given += rows.size();
        return metadata.addTo(records, Map.of());
    }

    @Override
    public void close() {
        line.close();
    }

    private JdbcCursor ask(Connection connection) throws SQLException {
        String query = table == null
                ? endpoint.options().text(QUERY)
                : "SELECT * FROM " + table.quoted(TableName.markOf(connection));
        var asked = new JdbcCursor(
                connection,
                query,
                origin,
                readers.stream().map(JdbcValueReader::names).toList());
        asked.skip(given);
        if (given > 0 && !Arrays.equals(asked.fingerprint(), fingerprint)) {
            throw new RunException("the connection was lost while " + origin + " was being read, and its first " + given
                    + " rows are no longer the same; run it again, or fix their order with a query that has ORDER BY");
        }
        cursor = asked;
        return asked;
    }

    private Records records(List<@Nullable String[]> rows) throws IOException {
        var columns = new ArrayList<Column>();
        var flaws = new ArrayList<Records.Flaw>();
        var guesses = new ArrayList<Records.Guess>();
        for (JdbcValueReader reader : readers) {
            var texts = new ArrayList<@Nullable String>(rows.size());
            rows.forEach(cells -> texts.add(cells[columns.size()]));
            columns.add(reader.read(texts, flaws, guesses));
        }
        flaws.sort(Comparator.comparingInt(Records.Flaw::row));
        guesses.sort(Comparator.comparingInt(Records.Guess::row));
        return new Records(
                        columns,
                        LongStream.rangeClosed(given + 1, given + rows.size()).toArray(),
                        flaws,
                        row -> Arrays.stream(rows.get(row))
                                .map(text -> Objects.toString(text, ""))
                                .collect(Collectors.joining(",")),
                        origin)
                .with(guesses);
    }
}
