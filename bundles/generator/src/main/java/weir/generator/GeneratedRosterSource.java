package weir.generator;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.io.Endpoint;
import weir.api.io.Records;
import weir.api.io.Source;
import weir.api.syntax.ColumnDefinition;

/** A row for each device. */
final class GeneratedRosterSource implements Source {
    private final int devices;
    private final SelectedGeneratorColumns selectedColumns;
    private int next;

    GeneratedRosterSource(Endpoint endpoint, List<ColumnDefinition.Read> columns, GeneratorOptions options) {
        devices = options.devices();
        selectedColumns = new SelectedGeneratorColumns(
                endpoint, columns, options.scenario().roster());
    }

    @Override
    public boolean isFinite() {
        return true;
    }

    @Override
    public void open(byte @Nullable [] position) {
        next = position == null ? 0 : ByteBuffer.wrap(position).getInt();
    }

    @Override
    public @Nullable Records read(int most) {
        int from = next;
        next += Math.min(most, devices - from);
        List<GeneratedDeviceReport> rows = IntStream.range(from, next)
                .mapToObj(device -> new GeneratedDeviceReport(device, 0, 0, 0, false))
                .toList();
        return rows.isEmpty() ? null : selectedColumns.of(rows, from);
    }

    @Override
    public byte[] position() {
        return ByteBuffer.allocate(Integer.BYTES).putInt(next).array();
    }

    @Override
    public void close() {}
}
