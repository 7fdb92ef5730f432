package weir.scripts.random;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;
import weir.api.io.Endpoint;
import weir.api.io.Records;
import weir.api.io.Source;
import weir.api.io.Transport;
import weir.api.plugin.Description;
import weir.api.syntax.ColumnDefinition;
import weir.files.FileTransport;

/** The transport {@code partitions}: each file of a glob is a partition with a watermark of its own, as in a topic. */
final class PartitionedTransport implements Transport {
    private final Transport files = new FileTransport();

    @Override
    public Description describe() {
        return new Description(
                "partitions", "Files as partitions.", files.describe().parameters(), List.of());
    }

    @Override
    public Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        return new Source() {
            private List<byte[]> portions;
            private Source reading;
            private int partition = -1;

            @Override
            public boolean isFinite() {
                return true;
            }

            @Override
            public boolean isPartitioned() {
                return true;
            }

            @Override
            public List<byte[]> divide(int most) throws IOException {
                int count = Math.min(most, all().size());
                return IntStream.range(0, count)
                        .mapToObj(number -> new byte[] {(byte) number, (byte) count})
                        .toList();
            }

            @Override
            public void confine(byte[] portion) {
                List<byte[]> all = all();
                portions = IntStream.range(0, all.size())
                        .filter(file -> file % portion[1] == portion[0])
                        .mapToObj(all::get)
                        .toList();
            }

            private List<byte[]> all() {
                try {
                    return files.source(endpoint, columns).divide(Integer.MAX_VALUE);
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            }

            @Override
            public void open(byte[] position) {
                portions = portions == null ? all() : portions;
            }

            @Override
            public int partitions() {
                return portions.size();
            }

            @Override
            public Records read(int most) throws IOException {
                Records records = reading == null ? null : reading.read(most);
                if (records != null || partition + 1 == portions.size()) {
                    return records == null ? null : records.in(partition);
                }
                reading = files.source(endpoint, columns);
                reading.confine(portions.get(++partition));
                reading.open(null);
                return read(most);
            }

            @Override
            public void close() throws IOException {
                if (reading != null) {
                    reading.close();
                }
            }
        };
    }
}
