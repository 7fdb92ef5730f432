package weir.engine.runtime.state;

import java.util.List;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.store.StoredBytes;

/**
 * The keyed state of one step at one moment.
 *
 * @param files the state files that the bytes refer to
 */
public record KeyedSnapshot(StoredBytes bytes, List<String> files) {
    public static final KeyedSnapshot NONE = new KeyedSnapshot(StoredBytes.NONE, List.of());

    public void write(StateWriter out) {
        out.writeBytes(bytes.array());
        out.writeList(files, out::writeString);
    }

    public static KeyedSnapshot read(StateReader in) {
        return new KeyedSnapshot(new StoredBytes(in.readBytes()), in.readList(in::readString));
    }
}
