package weir.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.io.Encoder;
import weir.api.io.Endpoint;
import weir.api.io.Format;
import weir.api.io.Sink;
import weir.api.problem.RunException;

/** Writes a file, in the format of its extension. */
final class FileSink implements Sink {
    private final Endpoint endpoint;
    private final Location location;
    private final Schema schema;
    private final Format format;
    private final OpenFiles reading;
    private @Nullable Draft draft;
    private Encoder encoder;

    FileSink(Endpoint endpoint, Location location, Schema schema, OpenFiles reading) {
        this.reading = reading;
        this.endpoint = endpoint;
        this.location = location;
        this.schema = schema;
        format = endpoint.format(Location.contentName(location.text()));
        encoder = format.encoder(endpoint, schema, OutputStream.nullOutputStream());
    }

    @Override
    public void open() {
        try {
            if (reading.has(location.path())) {
                throw new RunException(location.text() + ": a stream or a table reads this file, and the sink "
                        + endpoint.name() + " would replace it; write somewhere that no input's path takes in");
            }
            draft = new Draft(location.path().toAbsolutePath(), Location.isGzipped(location.text()));
            encoder = format.encoder(endpoint, schema, draft);
        } catch (IOException cause) {
            throw failure(cause);
        }
    }

    @Override
    public void write(Batch rows) {
        try {
            encoder.write(rows);
        } catch (IOException cause) {
            throw failure(cause);
        }
    }

    @Override
    public byte[] prepare() {
        try {
            encoder.flush();
            return requireNonNull(draft).prepare().toBytes();
        } catch (IOException cause) {
            throw failure(cause);
        }
    }

    @Override
    public void commit(byte[] prepared) {
        try {
            requireNonNull(draft).commit(Bookmark.of(prepared));
        } catch (IOException cause) {
            throw failure(cause);
        }
    }

    /** What was committed gets its ending, such as the bracket that closes an array. */
    @Override
    public void close() {
        Draft open = draft;
        draft = null;
        try (open) {
            if (open != null && open.isCommitted()) {
                encoder.flush();
                boolean isEmpty = open.rollBack() == 0;
                (isEmpty ? format.encoder(endpoint, schema, open) : encoder).finish();
                open.commit(open.prepare());
            }
        } catch (IOException cause) {
            throw failure(cause);
        }
    }

    private RunException failure(IOException cause) {
        return Location.failure(location.text(), "written", cause);
    }
}
