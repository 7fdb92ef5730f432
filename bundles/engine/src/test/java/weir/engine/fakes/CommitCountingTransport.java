package weir.engine.fakes;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import weir.api.data.Batch;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.io.Endpoint;
import weir.api.io.RefusedRowException;
import weir.api.io.Sink;
import weir.api.io.Transport;
import weir.api.plugin.Description;

/** Writes the first column to a store with numbered commits. It refuses negative values, and fails when a test says so. */
public final class CommitCountingTransport implements Transport {
    public static final String NAME = "commits";

    /** A retraction is written as the negative of its value. */
    public final List<Long> committed = new ArrayList<>();

    /** It is asked before each write, and before and after each commit. */
    public BooleanSupplier fails = () -> false;

    private int commits;

    @Override
    public Description describe() {
        return Description.of(NAME, "Counts its commits.", Sink.KEY);
    }

    @Override
    public Sink sink(Endpoint endpoint, Schema schema) {
        return new CountingSink();
    }

    private final class CountingSink implements Sink {
        private final List<Long> written = new ArrayList<>();

        @Override
        public void open() {}

        @Override
        public int recover(byte[] prepared) {
            return commits - ByteBuffer.wrap(prepared).getInt();
        }

        @Override
        public void write(Batch rows) throws IOException {
            failIfAsked();
            long[] values = ((LongColumn) rows.column(0)).values();
            if (LongStream.of(values).anyMatch(value -> value < 0)) {
                throw new RefusedRowException("it is negative");
            }
            for (int row = 0; row < values.length; row++) {
                written.add(rows.isRetraction(row) ? -values[row] : values[row]);
            }
        }

        @Override
        public byte[] prepare() {
            return ByteBuffer.allocate(Integer.BYTES)
                    .putInt(commits + (written.isEmpty() ? 0 : 1))
                    .array();
        }

        @Override
        public void commit(byte[] prepared) throws IOException {
            failIfAsked();
            committed.addAll(written);
            written.clear();
            commits = ByteBuffer.wrap(prepared).getInt();
            failIfAsked();
        }

        @Override
        public void close() {}

        private void failIfAsked() throws IOException {
            if (fails.getAsBoolean()) {
                throw new IOException("the connection is lost");
            }
        }
    }
}
