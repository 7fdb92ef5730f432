package weir.jdbc;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.ColumnBuilder;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.io.Decoder;
import weir.api.io.Endpoint;
import weir.api.io.Records;
import weir.api.syntax.ColumnDefinition;

/** Has the JSON format read a column of BYTES or of nested values, so that they are read just as from a file. */
final class JdbcDecodedColumn {
    private static final String FILE_NAME = "values.jsonl";
    private static final String KEY = "value";

    private final Endpoint endpoint;
    private final Type type;
    private final Decoder decoder;

    JdbcDecodedColumn(Endpoint endpoint, ColumnDefinition.Read column) {
        this.endpoint = endpoint;
        type = column.type();
        decoder = endpoint.format(FILE_NAME)
                .decoder(
                        endpoint,
                        List.of(new ColumnDefinition.Read(
                                column.name(), type, false, List.of(KEY), column.format(), false)));
    }

    static boolean reads(Type type) {
        return type.isNested() || type == Type.BYTES;
    }

    /** Adds a value for each of the database's texts, and a flaw for each that cannot be read. */
    void read(List<@Nullable String> texts, ColumnBuilder values, List<Records.Flaw> flaws) throws IOException {
        var json = new ColumnBuilder(Type.STRING, texts.size());
        texts.forEach(
                text -> json.addString(text == null || !type.isNested() ? text : PostgresLiterals.toJson(text, type)));
        byte[] lines = endpoint.encode(
                FILE_NAME,
                Schema.of(new Field(KEY, Type.STRING)),
                new Batch(List.of(json.build()), new long[texts.size()]));
        try (Decoder.Cursor cursor = decoder.open(new JsonLines(endpoint.name(), new ByteArrayInputStream(lines)))) {
            while (values.size() < texts.size()) {
                Records records = requireNonNull(cursor.read(texts.size()));
                records.flaws()
                        .forEach(flaw -> flaws.add(new Records.Flaw(values.size() + flaw.row(), flaw.detail(), false)));
                values.addAll(records.columns().get(0), 0, records.size());
            }
        }
    }

    private record JsonLines(String name, InputStream open) implements Decoder.Input {
        @Override
        public boolean isRepeatable() {
            return false;
        }
    }
}
