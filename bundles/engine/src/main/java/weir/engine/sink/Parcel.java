package weir.engine.sink;

import java.util.List;
import java.util.UUID;
import weir.api.data.Batch;
import weir.api.held.Pile;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.intake.Delivery;
import weir.engine.store.Sections;

/** The results of one commit. {@link Parcels} guards what changes in it. */
final class Parcel {
    final UUID id;
    final List<Batch> batches;
    private final ResultColumns columns;

    /** Whether a checkpoint holds it. */
    boolean durable;

    /** How many of its first rows a sink without commits has taken or refused. */
    int done;

    /** Those of the commit that is about to be made. They count only if that stands. */
    List<Refusal> refusals = List.of();

    Parcel(UUID id, ResultColumns columns, List<Batch> batches) {
        this.id = id;
        this.columns = columns;
        this.batches = List.copyOf(batches);
    }

    ResultColumns columns() {
        return columns;
    }

    Batch rows() {
        return Pile.concat(columns.schema().types(), batches);
    }

    long rowsLeft() {
        return batches.stream().mapToLong(Batch::size).sum() - done;
    }

    long bytes() {
        return batches.stream().mapToLong(Delivery::footprintOf).sum();
    }

    /** Writes all but its rows. */
    void write(StateWriter out) {
        out.writeString(id.toString());
        columns.write(out);
        out.writeInt(done);
        Sections.writeList(out, refusals, refusal -> {
            out.writeString(refusal.reason());
            out.writeString(refusal.row());
        });
    }

    static Parcel read(StateReader in, List<Batch> batches) {
        var parcel = new Parcel(UUID.fromString(in.readString()), ResultColumns.read(in), batches);
        parcel.done = in.readInt();
        parcel.refusals = Sections.readList(in, () -> new Refusal(in.readString(), in.readString()));
        return parcel;
    }
}
