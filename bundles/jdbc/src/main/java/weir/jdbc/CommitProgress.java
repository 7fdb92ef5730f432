package weir.jdbc;

import java.util.UUID;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/**
 * How far a sink has got.
 *
 * @param writer tells it from all other sinks
 * @param transaction what the database calls the next commit, if that has been asked for; or else the empty text
 */
record CommitProgress(String writer, long commits, String transaction) {
    private static final int VERSION = 1;

    static CommitProgress start() {
        return new CommitProgress(UUID.randomUUID().toString(), 0, "");
    }

    /** Format 1 stored no bytes. */
    static CommitProgress of(byte[] prepared) {
        if (prepared.length == 0) {
            return start();
        }
        var in = new StateReader(prepared, VERSION);
        return new CommitProgress(in.readString(), in.readLong(), in.readString());
    }

    CommitProgress at(long count) {
        return new CommitProgress(writer, count, "");
    }

    CommitProgress asking(String next) {
        return new CommitProgress(writer, commits, next);
    }

    byte[] toBytes() {
        var out = new StateWriter();
        out.writeString(writer);
        out.writeLong(commits);
        out.writeString(transaction);
        return out.toBytes();
    }
}
