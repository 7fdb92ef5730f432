package weir.engine.runtime.store;

import java.util.function.Consumer;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** Stored bytes, which nobody changes. */
public final class ImmutableStateBytes {
    public static final ImmutableStateBytes NONE = new ImmutableStateBytes(new byte[0]);

    private final byte[] array;

    public ImmutableStateBytes(byte[] array) {
        this.array = array;
    }

    public static ImmutableStateBytes of(Consumer<StateWriter> writing) {
        return new ImmutableStateBytes(ChecksummedSections.bytesOf(writing));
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
