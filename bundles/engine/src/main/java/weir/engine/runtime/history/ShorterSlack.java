package weir.engine.runtime.history;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.operator.Loss;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.batch.RejectedRow;

/** Holds rows that were logged under a longer slack to the present one, so that operators get no more disorder than they were planned for. */
final class ShorterSlack {
    private ShorterSlack() {}

    /** @param before the watermark before the batch */
    static IntakeBatch apply(IntakeBatch batch, RowLayout layout, long before) {
        Batch rows = batch.rows();
        var waiting = new ArrayDeque<>(batch.losses());
        var losses = new ArrayList<IntakeBatch.PositionedLoss>();
        var kept = new int[rows.size()];
        var marks = new long[rows.size()];
        int count = 0;
        long mark = before;
        for (int row = 0; row <= rows.size(); row++) {
            while (!waiting.isEmpty() && waiting.element().after() == row) {
                losses.add(
                        new IntakeBatch.PositionedLoss(count, waiting.remove().loss()));
            }
            if (row == rows.size()) {
                break;
            }
            long time = rows.times()[row];
            if (time < mark) {
                var late = new RejectedRow(
                        0, Loss.Reason.LATE, 0, "the SLACK has been shortened since", "", time, rows.row(row));
                losses.add(new IntakeBatch.PositionedLoss(
                        count, late.toLoss(layout.schema(), mark, mark + layout.slack(), new Span(time, time + 1))));
            } else {
                long own = layout.schema().has(Scan.MARK) ? EventTime.BEGINNING : time - layout.slack();
                mark = Math.max(mark, Math.max(own, batch.marks()[row]));
                marks[count] = mark;
                kept[count++] = row;
            }
        }
        return new IntakeBatch(
                count == rows.size() ? rows : rows.take(Arrays.copyOf(kept, count)),
                Arrays.copyOf(marks, count),
                losses,
                Math.max(mark, batch.watermark()));
    }
}
