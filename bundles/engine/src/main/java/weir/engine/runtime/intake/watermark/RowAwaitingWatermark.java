package weir.engine.runtime.intake.watermark;

import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.operator.Loss;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.intake.batch.IntakeBatchCodec;
import weir.engine.runtime.intake.batch.RejectedRow;
import weir.engine.runtime.intake.batch.ValidatedRecords;

/**
 * A validated row that may have to wait before it is sequenced.
 *
 * @param nulled why it was kept with a NULL, or else the empty text
 */
record RowAwaitingWatermark(long time, long position, String raw, List<@Nullable Object> cells, String nulled) {
    private static final int BYTES_PER_ROW = 160;
    private static final int BYTES_PER_CELL = 48;

    /** Takes rows and rejections in their order. */
    interface HeldRowConsumer {
        void add(RowAwaitingWatermark row);

        void reject(RejectedRow rejectedRow);
    }

    static void split(ValidatedRecords validatedRecords, HeldRowConsumer out) {
        Batch rows = validatedRecords.rows();
        var rejectedRows = new ArrayDeque<>(validatedRecords.rejectedRows());
        for (int row = 0; row < rows.size(); row++) {
            String nulled = "";
            while (!rejectedRows.isEmpty() && rejectedRows.element().before() == row) {
                RejectedRow rejectedRow = rejectedRows.remove();
                if (rejectedRow.reason() == Loss.Reason.NULLED) {
                    nulled = rejectedRow.detail();
                } else {
                    out.reject(rejectedRow);
                }
            }
            out.add(new RowAwaitingWatermark(
                    rows.times()[row],
                    validatedRecords.position().applyAsLong(row),
                    validatedRecords.raw().apply(row),
                    rows.row(row),
                    nulled));
        }
        rejectedRows.forEach(out::reject);
    }

    /** Its time is not believed, so the loss has none. */
    RejectedRow rejected(Loss.Reason reason, String detail) {
        return new RejectedRow(0, reason, position, detail, raw, RejectedRow.UNTIMED, cells);
    }

    RejectedRow asNulled() {
        return new RejectedRow(0, Loss.Reason.NULLED, position, nulled, raw, time, cells);
    }

    long footprint() {
        return BYTES_PER_ROW + (long) BYTES_PER_CELL * cells.size() + 2L * raw.length();
    }

    static void write(StateWriter out, List<RowAwaitingWatermark> rows) {
        IntakeBatchCodec.writeRejections(
                out, rows.stream().map(RowAwaitingWatermark::asNulled).toList());
    }

    static List<RowAwaitingWatermark> read(StateReader in) {
        return IntakeBatchCodec.readRejectedRows(in).stream()
                .map(row -> new RowAwaitingWatermark(row.time(), row.position(), row.raw(), row.cells(), row.detail()))
                .toList();
    }
}
