package weir.engine.runtime.log;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** Texts as entries. Each letter counts as a row, and as a hundred bytes. */
final class FakeTextLogCodec implements LogCodec<String> {
    static final int BYTES_PER_LETTER = 100;

    @Override
    public long rows(String text) {
        return text.length();
    }

    @Override
    public long footprint(String text) {
        return (long) BYTES_PER_LETTER * text.length();
    }

    @Override
    public void write(StateWriter out, String text) {
        out.writeString(text);
    }

    @Override
    public String read(StateReader in) {
        return in.readString();
    }

    /** All that a cursor gives, with "lost N" for each loss of N rows. */
    static List<String> drain(LogCursor<String> cursor) {
        var read = new ArrayList<String>();
        while (cursor.hasNext()) {
            try {
                read.add(requireNonNull(cursor.next()));
            } catch (LostLogEntriesException lost) {
                read.add("lost " + lost.rows());
            }
        }
        return read;
    }
}
