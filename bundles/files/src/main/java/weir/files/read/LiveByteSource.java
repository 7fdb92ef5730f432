package weir.files.read;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Bytes that come over time. Asking for them never waits. */
public interface LiveByteSource extends Closeable {
    int CHUNK = 64 << 10;

    /** The next bytes: none if there are none for now, and null at the end. */
    @Nullable
    ByteBuffer next() throws IOException;
}
