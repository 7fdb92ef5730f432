package weir.engine.runtime.intake;

import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.operator.Loss;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/**
 * A screened row that may have to wait before it is sequenced.
 *
 * @param nulled why it was kept with a NULL, or else the empty text
 */
record HeldRow(long time, long position, String raw, List<@Nullable Object> cells, String nulled) {
    private static final int BYTES_PER_ROW = 160;
    private static final int BYTES_PER_CELL = 48;

    /** Takes rows and rejections in their order. */
    interface Output {
        void add(HeldRow row);

        void reject(RejectedRow rejection);
    }

    static void split(ValidatedRecords screened, Output out) {
        Batch rows = screened.rows();
        var rejections = new ArrayDeque<>(screened.rejections());
        for (int row = 0; row < rows.size(); row++) {
            String nulled = "";
            while (!rejections.isEmpty() && rejections.element().before() == row) {
                RejectedRow rejection = rejections.remove();
                if (rejection.reason() == Loss.Reason.NULLED) {
                    nulled = rejection.detail();
                } else {
                    out.reject(rejection);
                }
            }
            out.add(new HeldRow(
                    rows.times()[row],
                    screened.position().applyAsLong(row),
                    screened.raw().apply(row),
                    rows.row(row),
                    nulled));
        }
        rejections.forEach(out::reject);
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

    static void write(StateWriter out, List<HeldRow> rows) {
        InputBatchCodec.writeRejections(out, rows.stream().map(HeldRow::asNulled).toList());
    }

    static List<HeldRow> read(StateReader in) {
        return InputBatchCodec.readRejections(in).stream()
                .map(row -> new HeldRow(row.time(), row.position(), row.raw(), row.cells(), row.detail()))
                .toList();
    }
}
