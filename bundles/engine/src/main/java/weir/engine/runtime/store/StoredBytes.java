package weir.engine.runtime.store;

import java.util.function.Consumer;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** Stored bytes, which nobody changes. */
public final class StoredBytes {
    public static final StoredBytes NONE = new StoredBytes(new byte[0]);

    private final byte[] array;

    public StoredBytes(byte[] array) {
        this.array = array;
    }

    public static StoredBytes of(Consumer<StateWriter> writing) {
        return new StoredBytes(ChecksummedSections.bytesOf(writing));
    }

    public byte[] array() {
        return array;
    }

    public boolean isEmpty() {
        return array.length == 0;
    }

    public StateReader reader() {
        return ChecksummedSections.reader(array);
    }
}
