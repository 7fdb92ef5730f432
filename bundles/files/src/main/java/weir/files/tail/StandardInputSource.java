package weir.files.tail;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import weir.api.io.Records;
import weir.api.io.Source;
import weir.api.problem.RunException;
import weir.files.path.PathOptionParser;
import weir.files.read.DecodersByFileExtension;
import weir.files.read.LiveByteSource;
import weir.files.read.NonBlockingDecoder;
import weir.files.read.PipeInput;

/** Standard input as a live source. It ends when the input does. */
public final class StandardInputSource implements Source {
    private static final String NAME = "standard input";

    private final DecodersByFileExtension decoders;
    private InputStream in = InputStream.nullInputStream();
    private @Nullable NonBlockingDecoder decoder;
    private boolean caughtUp;

    public StandardInputSource(DecodersByFileExtension decoders) {
        this.decoders = decoders;
    }

    @Override
    public boolean isFinite() {
        return false;
    }

    @Override
    public void open(byte @Nullable [] position) {
        if (position != null) {
            throw new RunException(
                    NAME + ": cannot be read on from where another reader left it; start the query again");
        }
        in = new PipeInput(() -> System.in, false).open();
        decoder = decoders.follow(new StandardInputBytes(), NAME);
    }

    @Override
    public @Nullable Records read(int most) {
        try {
            Records records = requireNonNull(decoder).read(most);
            caughtUp = records == null || records.size() == 0;
            return records == null ? null : decoders.withMetadata(records);
        } catch (IOException cause) {
            throw PathOptionParser.failure(NAME, "read", cause);
        }
    }

    @Override
    public boolean isCaughtUp(int partition) {
        return caughtUp;
    }

    /** One that is refused, since another reader of the pipe would start without the header, and within a line. */
    @Override
    public byte[] position() {
        return new byte[0];
    }

    @Override
    public void close() throws IOException {
        if (decoder != null) {
            decoder.close();
        }
    }

    private final class StandardInputBytes implements LiveByteSource {
        @Override
        public @Nullable ByteBuffer next() throws IOException {
            if (in.available() == 0) {
                return ByteBuffer.allocate(0);
            }
            var chunk = new byte[CHUNK];
            // A live source takes no notice of an interrupt, and this read does not wait.
            boolean interrupted = Thread.interrupted();
            try {
                int count = in.read(chunk);
                return count < 0 ? null : ByteBuffer.wrap(chunk, 0, count);
            } finally {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
