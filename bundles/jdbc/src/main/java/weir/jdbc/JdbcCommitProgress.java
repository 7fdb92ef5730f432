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
record JdbcCommitProgress(String writer, long commits, String transaction) {
    private static final int VERSION = 1;

    static JdbcCommitProgress start() {
        return new JdbcCommitProgress(UUID.randomUUID().toString(), 0, "");
    }

    /** Format 1 stored no bytes. */
    static JdbcCommitProgress of(byte[] prepared) {
        if (prepared.length == 0) {
            return start();
        }
        var in = new StateReader(prepared, VERSION);
        return new JdbcCommitProgress(in.readString(), in.readLong(), in.readString());
    }

    JdbcCommitProgress at(long count) {
        return new JdbcCommitProgress(writer, count, "");
    }

    JdbcCommitProgress asking(String next) {
        return new JdbcCommitProgress(writer, commits, next);
    }

    byte[] toBytes() {
        var out = new StateWriter();
        out.writeString(writer);
        out.writeLong(commits);
        out.writeString(transaction);
        return out.toBytes();
    }
}
