package weir.engine.runtime.intake.view;

import static java.util.Objects.requireNonNull;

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
        long[] nextLate = nextLateTimes(onTime.losses());
        for (int index = 0; index < nextLate.length; index++) {
            IntakeBatch.PositionedLoss placed = onTime.losses().get(index);
            addOnTime(onTime, taken, placed.after(), rows, marks);
            taken = Math.max(taken, placed.after());
            Loss loss = placed.loss();
            if (revises(loss)) {
                marks[rows.size()] = taken == 0 ? watermark : onTime.marks()[taken - 1];
                rows.addRow(loss.span().start(), valuesOf(loss));
            } else {
                losses.add(new IntakeBatch.PositionedLoss(
                        rows.size(), earlier(loss, endOfDoubt(placed, nextLate[index], onTime.rows()))));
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

    private boolean revises(Loss loss) {
        return loss.reason() == Loss.Reason.LATE && loss.span().start() >= earlier(loss.met());
    }

    /** For each loss, the time of the first late row that follows it before any other row, or {@link EventTime#END}. */
    private long[] nextLateTimes(List<IntakeBatch.PositionedLoss> losses) {
        var times = new long[losses.size()];
        for (int index = times.length - 1; index >= 0; index--) {
            IntakeBatch.PositionedLoss placed = losses.get(index);
            boolean isFollowed =
                    index + 1 < times.length && losses.get(index + 1).after() == placed.after();
            times[index] = revises(placed.loss())
                    ? placed.loss().span().start()
                    : isFollowed ? times[index + 1] : EventTime.END;
        }
        return times;
    }

    /** The doubt of a loss reaches to the next row plus the slack. Here that row may be a late one, unless more than it set the end. */
    private long endOfDoubt(IntakeBatch.PositionedLoss placed, long nextLate, Batch onTime) {
        long end = placed.loss().span().end();
        if (placed.loss().reason() == Loss.Reason.MISSED) {
            return end;
        }
        long late = requireNonNull(scan.slack());
        end = EventTime.plus(end, beyondSlack);
        boolean endsByNextRow =
                placed.after() < onTime.size() ? end == onTime.times()[placed.after()] + late + 1 : scan.finite();
        return endsByNextRow ? Math.min(end, EventTime.plus(nextLate, late + 1)) : end;
    }

    /** A row whose time is unknown could have been a late one. */
    private Loss earlier(Loss loss, long end) {
        Span span = loss.span();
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
