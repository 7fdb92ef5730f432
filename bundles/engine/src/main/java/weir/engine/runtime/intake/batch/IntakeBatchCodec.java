package weir.engine.runtime.intake.batch;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.api.engine.Job;
import weir.api.operator.Loss;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.Span;

/** Input batches and losses, as they are stored. */
public final class IntakeBatchCodec {
    private IntakeBatchCodec() {}

    public static void write(StateWriter out, IntakeBatch inputBatch) {
        out.writeBatch(inputBatch.rows());
        out.writeLongs(inputBatch.marks());
        writePlaced(out, inputBatch.losses());
        out.writeLong(inputBatch.watermark());
    }

    public static IntakeBatch read(StateReader in) {
        return new IntakeBatch(in.readBatch(), in.readLongs(), readPlaced(in), in.readLong());
    }

    public static void writeAll(StateWriter out, Collection<IntakeBatch> inputBatches) {
        out.writeList(inputBatches, inputBatch -> write(out, inputBatch));
    }

    public static List<IntakeBatch> readAll(StateReader in) {
        return in.readList(() -> read(in));
    }

    public static void writePlaced(StateWriter out, List<IntakeBatch.PositionedLoss> losses) {
        out.writeList(losses, placed -> {
            out.writeInt(placed.after());
            writeLoss(out, placed.loss());
        });
    }

    public static List<IntakeBatch.PositionedLoss> readPlaced(StateReader in) {
        return in.readList(() -> new IntakeBatch.PositionedLoss(in.readInt(), readLoss(in)));
    }

    public static void writeTallies(StateWriter out, Collection<Job.Tally> tallies) {
        out.writeList(tallies, tally -> {
            out.writeLong(tally.count());
            writeLoss(out, tally.first());
        });
    }

    public static List<Job.Tally> readTallies(StateReader in) {
        return in.readList(() -> new Job.Tally(in.readLong(), readLoss(in)));
    }

    public static void writeLosses(StateWriter out, Collection<Loss> losses) {
        out.writeList(losses, loss -> writeLoss(out, loss));
    }

    public static List<Loss> readLosses(StateReader in) {
        return in.readList(() -> readLoss(in));
    }

    public static void writeLoss(StateWriter out, Loss loss) {
        out.writeString(loss.reason().name());
        out.writeLong(loss.position());
        out.writeString(loss.detail());
        out.writeString(loss.raw());
        out.writeLong(loss.met());
        out.writeLong(loss.noticed());
        out.writeLong(loss.span().start());
        out.writeLong(loss.span().end());
        out.writeBoolean(loss.timed());
        out.writeList(loss.values().entrySet(), value -> {
            out.writeString(value.getKey());
            out.writeBoxed(value.getValue());
        });
    }

    public static Loss readLoss(StateReader in) {
        return new Loss(
                Loss.Reason.valueOf(in.readString()),
                in.readLong(),
                in.readString(),
                in.readString(),
                in.readLong(),
                in.readLong(),
                new Span(in.readLong(), in.readLong()),
                in.readBoolean(),
                readValues(in));
    }

    public static void writeRejections(StateWriter out, List<RejectedRow> rejectedRows) {
        out.writeList(rejectedRows, rejectedRow -> {
            out.writeString(rejectedRow.reason().name());
            out.writeLong(rejectedRow.position());
            out.writeString(rejectedRow.detail());
            out.writeString(rejectedRow.raw());
            out.writeLong(rejectedRow.time());
            out.writeInt(rejectedRow.cells().size());
            rejectedRow.cells().forEach(out::writeBoxed);
        });
    }

    public static List<RejectedRow> readRejectedRows(StateReader in) {
        return in.readList(() -> new RejectedRow(
                0,
                Loss.Reason.valueOf(in.readString()),
                in.readLong(),
                in.readString(),
                in.readString(),
                in.readLong(),
                readCells(in)));
    }

    private static Map<String, Object> readValues(StateReader in) {
        var values = new LinkedHashMap<String, Object>();
        for (int left = in.readInt(); left > 0; left--) {
            values.put(in.readString(), requireNonNull(in.readBoxed()));
        }
        return Collections.unmodifiableMap(values);
    }

    private static List<@Nullable Object> readCells(StateReader in) {
        var cells = new ArrayList<@Nullable Object>();
        for (int left = in.readInt(); left > 0; left--) {
            cells.add(in.readBoxed());
        }
        return cells;
    }
}
