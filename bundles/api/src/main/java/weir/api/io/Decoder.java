package weir.api.io;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.problem.RunException;

/** Reads the records in the inputs of one source, such as the files of a folder. */
@ConsumerType
public interface Decoder {
    /** @throws RunException if the input lacks a column or is ambiguous; reading may find that too */
    Cursor open(Input input) throws IOException;

    /** Bytes that hold whole records. */
    @ConsumerType
    interface Input {
        /** What messages call it. */
        String name();

        /** The bytes, from the start. The caller closes the stream. */
        InputStream open() throws IOException;

        /** Whether it ends and may be opened more than once, so that a decoder can look ahead to settle a doubt. */
        boolean isRepeatable();

        /** All inputs that were found together with this one, and this one too. They may settle what it leaves in doubt. */
        default List<Input> family() {
            return List.of(this);
        }
    }

    /** The way through one input. */
    @ConsumerType
    interface Cursor extends Closeable {
        /** At least one record and about {@code most}, but fewer rather than wait for bytes; null at the end. */
        @Nullable
        Records read(int most) throws IOException;
    }
}
