package weir.engine.runtime.view;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** The columns of a row that are not in its key, with its event time and the version of the view that wrote it. */
final class RowValueCodec {
    private final ColumnVersions versions;
    private final int ownVersion;
    private final Schema columns;
    private final Set<String> inKey;

    /** @param columns those that it writes and gives. One that an earlier version lacked is NULL in its rows */
    RowValueCodec(ColumnVersions versions, Schema columns, Set<String> inKey) {
        this.versions = versions;
        ownVersion = versions.latest();
        this.columns = columns;
        this.inKey = inKey;
    }

    /** Null for each retraction. */
    List<byte @Nullable []> encode(Batch rows, List<Column> values) {
        var encoded = new ArrayList<byte @Nullable []>(rows.size());
        for (int row = 0; row < rows.size(); row++) {
            encoded.add(rows.isRetraction(row) ? null : encode(ownVersion, rows.times()[row], values, row));
        }
        return encoded;
    }

    /** @param standing is given the number of each row that no later version has taken the place of */
    List<Column> decode(List<byte[]> encoded, IntConsumer standing) {
        List<ColumnBuilder> built = columns.types().stream()
                .map(type -> new ColumnBuilder(type, encoded.size()))
                .toList();
        var written = new HashMap<Integer, List<Field>>();
        for (int row = 0; row < encoded.size(); row++) {
            var in = new StateReader(encoded.get(row), 1);
            int version = in.readInt();
            if (versions.stands(version, in.readLong())) {
                standing.accept(row);
            }
            for (Field field : written.computeIfAbsent(version, this::writtenBy)) {
                int place = columns.fields().indexOf(field);
                in.readValue(field.type(), place < 0 ? new ColumnBuilder(field.type()) : built.get(place));
            }
            for (ColumnBuilder column : built) {
                if (column.size() == row) {
                    column.addNull();
                }
            }
        }
        return built.stream().map(ColumnBuilder::build).toList();
    }

    private List<Field> writtenBy(int version) {
        return versions.columnsOf(version).fields().stream()
                .filter(field -> !inKey.contains(field.name()))
                .toList();
    }

    private static byte[] encode(int version, long time, List<Column> values, int row) {
        var out = new StateWriter();
        out.writeInt(version);
        out.writeLong(time);
        for (Column column : values) {
            out.writeValue(column, row);
        }
        return out.toBytes();
    }
}
