package weir.engine.runtime.intake.view;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.Field;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.operator.Loss;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.runtime.intake.batch.IntakeBatch;

/** A stream as if its slack were its LATE figure: the watermark is further behind, and late rows that are not behind that are rows again. */
final class LateRowsView implements StreamView {
    private final Scan scan;
    private final long beyondSlack;
    private long watermark = EventTime.BEGINNING;

    LateRowsView(Scan scan) {
        this.scan = scan;
        beyondSlack = scan.lateBeyondSlack();
    }

    @Override
    public IntakeBatch apply(IntakeBatch batch) {
        var onTime = new IntakeBatch(
                withEarlierOwnMarks(batch.rows()), earlier(batch.marks()), batch.losses(), earlier(batch.watermark()));
        IntakeBatch all = batch.losses().isEmpty() ? onTime : withLateRows(onTime);
        watermark = Math.max(watermark, all.watermark());
        return all;
    }

    private IntakeBatch withLateRows(IntakeBatch onTime) {
        var rows = new BatchBuilder(
                scan.schema().types(), onTime.rows().size() + onTime.losses().size());
        var marks = new long[onTime.rows().size() + onTime.losses().size()];
        var losses = new ArrayList<IntakeBatch.PositionedLoss>();
        int taken = 0;
        for (IntakeBatch.PositionedLoss placed : onTime.losses()) {
            addOnTime(onTime, taken, placed.after(), rows, marks);
            taken = Math.max(taken, placed.after());
            Loss loss = placed.loss();
            if (loss.reason() == Loss.Reason.LATE && loss.span().start() >= earlier(loss.met())) {
                marks[rows.size()] = taken == 0 ? watermark : onTime.marks()[taken - 1];
                rows.addRow(loss.span().start(), valuesOf(loss));
            } else {
                losses.add(new IntakeBatch.PositionedLoss(rows.size(), earlier(loss)));
            }
        }
        addOnTime(onTime, taken, onTime.rows().size(), rows, marks);
        return new IntakeBatch(rows.build(), Arrays.copyOf(marks, rows.size()), losses, onTime.watermark());
    }

    private static void addOnTime(IntakeBatch onTime, int from, int to, BatchBuilder rows, long[] marks) {
        if (from < to) {
            System.arraycopy(onTime.marks(), from, marks, rows.size(), to - from);
            rows.addAll(onTime.rows(), from, to);
        }
    }

    private List<@Nullable Object> valuesOf(Loss late) {
        var values = new ArrayList<@Nullable Object>();
        for (Field column : scan.schema().fields()) {
            values.add(
                    column.name().equals(Scan.MARK)
                            ? Long.valueOf(earlier(late.met()))
                            : late.values().get(column.name()));
        }
        return values;
    }

    /** A row whose time is unknown could have been a late one, and the next row that was kept could have been one too. */
    private Loss earlier(Loss loss) {
        Span span = loss.span();
        long end = loss.reason() == Loss.Reason.MISSED ? span.end() : EventTime.plus(span.end(), beyondSlack);
        return new Loss(
                loss.reason(),
                loss.position(),
                loss.detail(),
                loss.raw(),
                earlier(loss.met()),
                loss.noticed(),
                loss.timed() ? span : new Span(earlier(span.start()), end),
                loss.timed(),
                loss.values());
    }

    private Batch withEarlierOwnMarks(Batch rows) {
        if (!scan.isPartitioned() || rows.isEmpty()) {
            return rows;
        }
        var columns = new ArrayList<>(rows.columns());
        int mark = scan.schema().indexOf(Scan.MARK);
        columns.set(mark, new LongColumn(Type.BIGINT, earlier(((LongColumn) columns.get(mark)).values()), null));
        return rows.with(columns);
    }

    private long[] earlier(long[] marks) {
        var moved = new long[marks.length];
        for (int row = 0; row < marks.length; row++) {
            moved[row] = earlier(marks[row]);
        }
        return moved;
    }

    private long earlier(long mark) {
        return EventTime.plus(mark, -beyondSlack);
    }

    @Override
    public void save(StateWriter out) {
        out.writeLong(watermark);
    }

    @Override
    public void restore(StateReader in) {
        watermark = in.readLong();
    }

    @Override
    public long footprint() {
        return 0;
    }
}
