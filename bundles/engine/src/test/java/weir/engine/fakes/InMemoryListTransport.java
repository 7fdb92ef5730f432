package weir.engine.fakes;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.BatchBuilder;
import weir.api.data.Type;
import weir.api.io.Endpoint;
import weir.api.io.Records;
import weir.api.io.Source;
import weir.api.io.Transport;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.syntax.ColumnDefinition;

/** Reads rows from a list, as a file would or, with the option live, as a broker would. */
public final class InMemoryListTransport implements Transport {
    public static final String NAME = "list";
    public static final List<ColumnDefinition.Read> COLUMNS = List.of(
            PrebuiltSyntaxTreeLanguage.column("t", Type.TIMESTAMP),
            PrebuiltSyntaxTreeLanguage.column("k", Type.BIGINT));

    private static final Parameter LIVE =
            Parameter.withDefault("live", Parameter.Kind.BOOLEAN, "false", "whether it never ends");
    private static final Parameter PASSWORD = Parameter.optional("password", Parameter.Kind.TEXT, "is not looked at");

    public final List<ListedRow> rows = new ArrayList<>();

    /** @param time null if the row cannot be read */
    public record ListedRow(@Nullable Long time, long key) {}

    @Override
    public Description describe() {
        return Description.of(NAME, "Reads a list.", LIVE, PASSWORD);
    }

    @Override
    public Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        return new ListSource(!endpoint.options().flag(LIVE));
    }

    private final class ListSource implements Source {
        private final boolean finite;
        private int next;

        ListSource(boolean finite) {
            this.finite = finite;
        }

        @Override
        public boolean isFinite() {
            return finite;
        }

        @Override
        public void open(byte @Nullable [] position) {
            next = position == null ? 0 : ByteBuffer.wrap(position).getInt();
        }

        @Override
        public byte[] position() {
            return ByteBuffer.allocate(Integer.BYTES).putInt(next).array();
        }

        @Override
        public @Nullable Records read(int most) {
            int first = next;
            next += Math.min(most, rows.size() - next);
            if (next == first) {
                return finite ? null : Records.none();
            }
            var batch = new BatchBuilder(List.of(Type.TIMESTAMP, Type.BIGINT));
            var flaws = new ArrayList<Records.Flaw>();
            for (ListedRow row : rows.subList(first, next)) {
                if (row.time == null) {
                    flaws.add(new Records.Flaw(batch.size(), "no time", true));
                }
                batch.addRow(0, Arrays.<@Nullable Object>asList(row.time, row.key));
            }
            return new Records(
                    batch.build().columns(),
                    LongStream.rangeClosed(first + 1L, next).toArray(),
                    flaws,
                    row -> "row " + (first + row + 1),
                    NAME);
        }

        @Override
        public void close() {}
    }
}
