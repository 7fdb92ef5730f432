package weir.engine.store;

import java.util.function.Consumer;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** Stored bytes, which nobody changes. */
public final class Bytes {
    public static final Bytes NONE = new Bytes(new byte[0]);

    private final byte[] array;

    public Bytes(byte[] array) {
        this.array = array;
    }

    public static Bytes of(Consumer<StateWriter> writing) {
        return new Bytes(Sections.bytesOf(writing));
    }

    public byte[] array() {
        return array;
    }

    public boolean isEmpty() {
        return array.length == 0;
    }

    public StateReader reader() {
        return Sections.reader(array);
    }
}
