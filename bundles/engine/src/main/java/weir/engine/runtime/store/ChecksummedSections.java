package weir.engine.runtime.store;

import java.io.BufferedInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** The frame of all that is stored: each section is its length, its bytes and their checksum. */
public final class ChecksummedSections {
    /**
     * The version of all that is stored, but for the state of operators and the positions of sources, which have their own. A state may
     * be carried unread into a later checkpoint, so it grows only at its end, and its reader asks whether more follows.
     */
    public static final int VERSION = 2;

    public static final int FRAME_BYTES = 2 * Integer.BYTES;

    private ChecksummedSections() {}

    static void write(DataOutput out, byte[] section) throws IOException {
        out.writeInt(section.length);
        out.write(section);
        out.writeInt(checksumOf(section));
    }

    /** A section as it is written, for a file that takes it in one call. */
    public static byte[] framed(byte[] section) {
        return ByteBuffer.allocate(section.length + FRAME_BYTES)
                .putInt(section.length)
                .put(section)
                .putInt(checksumOf(section))
                .array();
    }

    /** @param most how long it can be, so that a damaged length takes no memory */
    public static byte[] read(DataInput in, long most) throws IOException {
        int length = in.readInt();
        if (length < 0 || length > most) {
            throw new EOFException();
        }
        var section = new byte[length];
        in.readFully(section);
        if (in.readInt() != checksumOf(section)) {
            throw new IOException("a checksum does not match");
        }
        return section;
    }

    /** Where the next whole section starts in some bytes, after damage at their start; or their length, if none does. */
    public static int nextWhole(byte[] bytes) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        var checksum = new CRC32C();
        for (int start = 1; start + FRAME_BYTES <= bytes.length; start++) {
            int length = buffer.getInt(start);
            if (length > 0 && length <= bytes.length - start - FRAME_BYTES) {
                checksum.reset();
                checksum.update(bytes, start, Integer.BYTES + length);
                if ((int) checksum.getValue() == buffer.getInt(start + Integer.BYTES + length)) {
                    return start;
                }
            }
        }
        return bytes.length;
    }

    /** It covers the length too, or a stretch of zeros would pass for empty sections. */
    public static int checksumOf(byte[] section) {
        var checksum = new CRC32C();
        checksum.update(ByteBuffer.allocate(Integer.BYTES).putInt(0, section.length));
        checksum.update(section);
        return (int) checksum.getValue();
    }

    public static DataInputStream open(Path file) throws IOException {
        return new DataInputStream(new BufferedInputStream(new FileInputStream(file.toFile())));
    }

    public static StateReader reader(byte[] section) {
        return new StateReader(section, VERSION);
    }

    public static byte[] bytesOf(Consumer<StateWriter> writing) {
        var out = new StateWriter();
        writing.accept(out);
        return out.toBytes();
    }

    public static void writeOptional(StateWriter out, byte @Nullable [] bytes) {
        out.writeBoolean(bytes != null);
        if (bytes != null) {
            out.writeBytes(bytes);
        }
    }

    public static byte @Nullable [] readOptional(StateReader in) {
        return in.readBoolean() ? in.readBytes() : null;
    }
}
