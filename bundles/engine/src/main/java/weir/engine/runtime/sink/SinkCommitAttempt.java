package weir.engine.runtime.sink;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import weir.api.data.Batch;
import weir.api.io.RefusedRowException;
import weir.api.io.Sink;
import weir.api.problem.RunException;

/**
 * One attempt to write a commit batch, which finds the rows that the sink refuses by halving. The halves are those of the whole commit batch
 * wherever an attempt begins, so rows that are written again come in the same batches, with the same ids.
 */
final class SinkCommitAttempt {
    /** So many refusals in succession show a fault of the sink, and not of the rows. */
    private static final int MOST_IN_SUCCESSION = 100;

    private final PendingSinkCommits commits;
    private final SinkCommitBatch commitBatch;
    private final SinkConnection connection;
    private final Sink sink;
    private final ZoneId zone;
    private final List<SinkRefusedRow> refusedRows = new ArrayList<>();
    private int done;
    private int inSuccession;

    SinkCommitAttempt(PendingSinkCommits commits, SinkCommitBatch commitBatch, SinkConnection connection, ZoneId zone) {
        this.commits = commits;
        this.commitBatch = commitBatch;
        this.connection = connection;
        this.zone = zone;
        sink = connection.sink();
        done = commits.done(commitBatch);
        inSuccession = commits.refusedInSuccession();
    }

    /** Gives the refusals that count once the commit batch is committed. */
    List<SinkRefusedRow> run() throws IOException {
        int start = 0;
        for (Batch rows : sink.prefersLargeBatches() ? List.of(commitBatch.rows()) : commitBatch.batches()) {
            int end = start + rows.size();
            int most = Math.min(rows.size(), sink.rowsPerRequest().orElse(Integer.MAX_VALUE));
            for (int from = start; from < end; from += most) {
                int to = Math.min(end, from + most);
                write(most == rows.size() ? rows : rows.slice(from - start, to - start), from);
            }
            start = end;
        }
        return refusedRows;
    }

    boolean hasTakenAny() {
        return refusedRows.size() < done;
    }

    int refusedInSuccession() {
        return inSuccession;
    }

    /** @param from the index of their first in the commit batch */
    private void write(Batch rows, int from) throws IOException {
        if (from == done) {
            attempt(rows, from);
        }
        if (done < from + rows.size()) {
            int half = rows.size() / 2;
            write(rows.slice(0, half), from);
            write(rows.slice(half, rows.size()), from + half);
        }
    }

    private void attempt(Batch rows, int from) throws IOException {
        int to = from + rows.size();
        if (connection.isRecalled()) {
            throw new InterruptedIOException("the sink is being changed");
        }
        try {
            String id = commitBatch.id + "/" + from + "/" + to;
            sink.write(rows, UUID.nameUUIDFromBytes(id.getBytes(StandardCharsets.UTF_8)));
            noteTaken(to);
        } catch (RefusedRowException refused) {
            if (!connection.isLive()) {
                throw refused;
            }
            if (refused.row().isPresent() || to - from == 1) {
                int row = refused.row().orElse(0);
                noteTaken(from + row);
                noteRefused(SinkRefusedRow.of(String.valueOf(refused.getMessage()), rows, row, zone));
            }
        }
    }

    /** Refusals wait for a row that is taken, so that a run of them that proves too long costs no row. */
    private void noteTaken(int until) {
        if (until > done) {
            done = until;
            inSuccession = 0;
            if (sink.rowsPerRequest().isPresent()) {
                commits.advance(commitBatch, done, refusedRows);
                refusedRows.clear();
            }
        }
    }

    private void noteRefused(SinkRefusedRow refusedRow) {
        if (++inSuccession >= MOST_IN_SUCCESSION) {
            throw new RunException(MOST_IN_SUCCESSION + " rows in succession were refused; " + refusedRow.reason());
        }
        refusedRows.add(refusedRow);
        done++;
    }
}
