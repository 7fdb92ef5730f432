package weir.files.path;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * A place in a file: so many records into it for a source, and so many bytes for a sink.
 *
 * @param check a hash of what lies just before it, which tells whether the file is still the same
 */
public record FileOffset(String file, long offset, int check) {
    private static final byte VERSION = 1;

    public static FileOffset of(byte[] bytes) throws IOException {
        var in = new DataInputStream(new ByteArrayInputStream(bytes));
        if (in.readByte() != VERSION) {
            throw new IOException("its saved position is of an unknown version");
        }
        return new FileOffset(in.readUTF(), in.readLong(), in.readInt());
    }

    public byte[] toBytes() {
        var bytes = new ByteArrayOutputStream();
        try (var out = new DataOutputStream(bytes)) {
            out.writeByte(VERSION);
            out.writeUTF(file);
            out.writeLong(offset);
            out.writeInt(check);
        } catch (IOException impossibleInMemory) {
            throw new UncheckedIOException(impossibleInMemory);
        }
        return bytes.toByteArray();
    }
}
