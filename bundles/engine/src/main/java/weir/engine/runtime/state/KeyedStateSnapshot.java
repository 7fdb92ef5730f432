package weir.engine.runtime.state;

import java.util.List;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.store.ImmutableStateBytes;

/**
 * The keyed state of one step at one moment.
 *
 * @param files the state files that the bytes refer to
 */
public record KeyedStateSnapshot(ImmutableStateBytes bytes, List<String> files) {
    public static final KeyedStateSnapshot NONE = new KeyedStateSnapshot(ImmutableStateBytes.NONE, List.of());

    public void write(StateWriter out) {
        out.writeBytes(bytes.array());
        out.writeList(files, out::writeString);
    }

    public static KeyedStateSnapshot read(StateReader in) {
        return new KeyedStateSnapshot(new ImmutableStateBytes(in.readBytes()), in.readList(in::readString));
    }
}
