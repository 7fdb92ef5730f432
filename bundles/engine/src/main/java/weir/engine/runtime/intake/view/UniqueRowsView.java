package weir.engine.runtime.intake.view;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.stream.IntStream;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.operator.Loss;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.batch.RejectedRow;
import weir.engine.runtime.intake.watermark.DuplicateKeyFilter;

/** Takes out the repeats that involve a late row. The intake has not seen those, since it drops a late row first. */
final class UniqueRowsView implements StreamView {
    private final Schema schema;
    private final DuplicateKeyFilter filter;
    private long watermark = EventTime.BEGINNING;

    UniqueRowsView(Scan scan) {
        schema = scan.schema();
        filter = requireNonNull(DuplicateKeyFilter.of(scan));
    }

    @Override
    public IntakeBatch apply(IntakeBatch batch) {
        Batch rows = batch.rows();
        int[] keys = rows.isEmpty() ? new int[0] : filter.keysOf(rows, watermark);
        var waiting = new ArrayDeque<>(batch.losses());
        var losses = new ArrayList<IntakeBatch.PositionedLoss>();
        var kept = new int[rows.size()];
        int count = 0;
        for (int row = 0; row <= rows.size(); row++) {
            while (!waiting.isEmpty() && waiting.element().after() <= row) {
                losses.add(
                        new IntakeBatch.PositionedLoss(count, waiting.remove().loss()));
            }
            if (row == rows.size()) {
                break;
            }
            if (filter.admit(keys[row], rows.times()[row], watermark)) {
                kept[count++] = row;
            } else {
                losses.add(new IntakeBatch.PositionedLoss(count, repeat(rows, row)));
            }
            watermark = batch.marks()[row];
        }
        watermark = batch.watermark();
        int[] taken = Arrays.copyOf(kept, count);
        return count == rows.size()
                ? batch
                : new IntakeBatch(
                        rows.take(taken),
                        IntStream.of(taken).mapToLong(row -> batch.marks()[row]).toArray(),
                        losses,
                        watermark);
    }

    private Loss repeat(Batch rows, int row) {
        long time = rows.times()[row];
        return new RejectedRow(0, Loss.Reason.DUPLICATE, 0, filter.reason(), "", time, rows.row(row))
                .toLoss(schema, watermark, time, new Span(time, time + 1));
    }

    @Override
    public void save(StateWriter out) {
        out.writeLong(watermark);
        filter.save(out);
    }

    @Override
    public void restore(StateReader in) {
        watermark = in.readLong();
        filter.restore(in);
    }

    @Override
    public long footprint() {
        return filter.footprint();
    }
}
