package weir.files.write;

import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.io.Encoder;
import weir.api.io.Endpoint;
import weir.api.io.Format;

/** Makes the encoders for a sink's files, which need not be written in one go. */
public final class FileEncoders {
    private final Endpoint endpoint;
    private final Format format;
    private final Schema schema;
    private final boolean gzipped;

    /** Checks the options of the format. */
    public FileEncoders(Endpoint endpoint, Format format, Schema schema, boolean gzipped) {
        this.endpoint = endpoint;
        this.format = format;
        this.schema = schema;
        this.gzipped = gzipped;
        var unused = format.encoder(endpoint, schema, OutputStream.nullOutputStream());
    }

    /** Whether what the encoders write is to be packed. */
    public boolean gzipped() {
        return gzipped;
    }

    public Encoder atStart(OutputStream out) {
        return format.encoder(endpoint, schema, out);
    }

    /** The encoder is first given a row that goes nowhere, so that it too is past its start. */
    public Encoder afterRows(OutputStream out) throws IOException {
        var onward = new SwitchableOutput(OutputStream.nullOutputStream());
        Encoder encoder = atStart(onward);
        encoder.write(anyRow());
        encoder.flush();
        onward.turnTo(out);
        return encoder;
    }

    /** What is stored after a file's last row. */
    public byte[] ending() throws IOException {
        var bytes = new ByteArrayOutputStream();
        afterRows(bytes).finish();
        return stored(bytes.toByteArray());
    }

    /** What closes an archive is a member of its own. */
    byte[] stored(byte[] bytes) throws IOException {
        if (!gzipped || bytes.length == 0) {
            return bytes;
        }
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return packed.toByteArray();
    }

    Batch anyRow() {
        return Batch.at(
                0,
                schema.types().stream()
                        .map(type -> Column.repeat(type, null, 1))
                        .toList(),
                1);
    }

    private static final class SwitchableOutput extends FilterOutputStream {
        SwitchableOutput(OutputStream first) {
            super(first);
        }

        void turnTo(OutputStream next) {
            out = next;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
        }
    }
}
