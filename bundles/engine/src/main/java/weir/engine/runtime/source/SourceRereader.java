package weir.engine.runtime.source;

import java.io.IOException;
import weir.api.io.Records;
import weir.api.io.Source;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** Finds the way back into a finite source that has no position, by reading again what it has given. */
final class SourceRereader {
    private static final int SKIPPED_AT_ONCE = 4096;

    private long count;
    private long hash;

    void note(Records records) {
        count += records.size();
        for (int row = 0; row < records.size(); row++) {
            hash = 31 * hash + records.raw(row).hashCode();
        }
    }

    /** @throws RunException if the source starts with other records than it did */
    void skip(Source source, String name) throws IOException {
        var again = new SourceRereader();
        while (again.count < count) {
            Records records = source.read((int) Math.min(SKIPPED_AT_ONCE, count - again.count));
            if (records == null) {
                break;
            }
            again.note(records);
        }
        if (again.count != count || again.hash != hash) {
            throw new RunException(
                    name + " does not start with the " + count
                            + " records that it gave before the checkpoint; give it the same input, or start anew in another data folder");
        }
    }

    void save(StateWriter out) {
        out.writeLong(count);
        out.writeLong(hash);
    }

    void restore(StateReader in) {
        count = in.readLong();
        hash = in.readLong();
    }
}
