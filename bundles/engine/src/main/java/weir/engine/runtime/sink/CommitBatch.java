package weir.engine.runtime.sink;

import java.util.List;
import java.util.UUID;
import weir.api.data.Batch;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.intake.batch.InputBatch;
import weir.support.rows.RowBuffer;

/** The results of one commit. {@link PendingCommits} guards what changes in it. */
final class CommitBatch {
    final UUID id;
    final List<Batch> batches;
    private final SinkColumns columns;

    /** Whether a checkpoint holds it. */
    boolean durable;

    /** How many of its first rows a sink without commits has taken or refused. */
    int done;

    /** Those of the commit that is about to be made. They count only if that stands. */
    List<RefusedRow> refusedRows = List.of();

    CommitBatch(UUID id, SinkColumns columns, List<Batch> batches) {
        this.id = id;
        this.columns = columns;
        this.batches = List.copyOf(batches);
    }

    SinkColumns columns() {
        return columns;
    }

    Batch rows() {
        return RowBuffer.concat(columns.schema().types(), batches);
    }

    long rowsLeft() {
        return batches.stream().mapToLong(Batch::size).sum() - done;
    }

    long bytes() {
        return batches.stream().mapToLong(InputBatch::footprintOf).sum();
    }

    /** Writes all but its rows. */
    void write(StateWriter out) {
        out.writeString(id.toString());
        columns.write(out);
        out.writeInt(done);
        out.writeList(refusedRows, refusedRow -> {
            out.writeString(refusedRow.reason());
            out.writeString(refusedRow.row());
        });
    }

    static CommitBatch read(StateReader in, List<Batch> batches) {
        var commitBatch = new CommitBatch(UUID.fromString(in.readString()), SinkColumns.read(in), batches);
        commitBatch.done = in.readInt();
        commitBatch.refusedRows = in.readList(() -> new RefusedRow(in.readString(), in.readString()));
        return commitBatch;
    }
}
