package weir.engine.runtime.sink;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.store.ChecksummedSections;
import weir.engine.runtime.store.StateFiles;
import weir.support.rows.RowBuffer;

/** The results of one commit. {@link PendingSinkCommits} guards what changes in it. */
final class SinkCommitBatch {
    final UUID id;
    private List<Batch> inHeap;
    private @Nullable RowFile file;
    private final SinkColumns columns;

    /** Whether a checkpoint holds it. */
    boolean durable;

    /** How many of its first rows a sink without commits has taken or refused. */
    int done;

    /** Those of the commit that is about to be made. They count only if that stands. */
    List<SinkRefusedRow> refusedRows = List.of();

    /** Where its rows lie once they have left the heap. */
    private record RowFile(StateFiles files, String name, long rows, long bytes) {}

    SinkCommitBatch(UUID id, SinkColumns columns, List<Batch> batches) {
        this.id = id;
        this.columns = columns;
        inHeap = List.copyOf(batches);
    }

    SinkColumns columns() {
        return columns;
    }

    /** Its rows, wherever they are. */
    List<Batch> batches() throws IOException {
        if (file == null) {
            return inHeap;
        }
        StateReader in = ChecksummedSections.reader(file.files.read(file.name));
        return in.readList(in::readBatch);
    }

    Batch rows() throws IOException {
        return RowBuffer.concat(columns.schema().types(), batches());
    }

    long rowsLeft() {
        return (file != null
                        ? file.rows
                        : inHeap.stream().mapToLong(Batch::size).sum())
                - done;
    }

    long bytes() {
        return file != null
                ? file.bytes
                : inHeap.stream().mapToLong(IntakeBatch::footprintOf).sum();
    }

    /** It is called before any row has been written. */
    void moveTo(StateFiles files) {
        try {
            file = new RowFile(
                    files, files.add(ChecksummedSections.bytesOf(this::writeRowsInHeap)), rowsLeft(), bytes());
            inHeap = List.of();
        } catch (IOException failure) {
            throw files.explain(failure);
        }
    }

    /** Its rows are no longer needed. */
    void release() {
        if (file != null) {
            file.files.release(file.name);
        }
    }

    void writeRowsInHeap(StateWriter out) {
        out.writeList(inHeap, out::writeBatch);
    }

    /** @param names gets that of its file, if it has one */
    void writeFileName(StateWriter out, Consumer<String> names) {
        out.writeBoolean(file != null);
        if (file != null) {
            out.writeString(file.name);
            out.writeLong(file.rows);
            out.writeLong(file.bytes);
            names.accept(file.name);
        }
    }

    void readFileName(StateReader in, @Nullable StateFiles files) {
        if (in.readBoolean()) {
            file = new RowFile(requireNonNull(files), in.readString(), in.readLong(), in.readLong());
            file.files.use(file.name);
        }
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

    static SinkCommitBatch read(StateReader in, List<Batch> batches) {
        var commitBatch = new SinkCommitBatch(UUID.fromString(in.readString()), SinkColumns.read(in), batches);
        commitBatch.done = in.readInt();
        commitBatch.refusedRows = in.readList(() -> new SinkRefusedRow(in.readString(), in.readString()));
        return commitBatch;
    }
}
