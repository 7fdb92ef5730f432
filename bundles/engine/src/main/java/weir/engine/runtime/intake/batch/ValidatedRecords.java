package weir.engine.runtime.intake.batch;

import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import weir.api.data.Batch;
import weir.api.operator.Loss;
import weir.api.time.EventTime;

/**
 * Records that have been validated each by itself.
 *
 * @param rows those that are kept so far, with their times
 * @param position of a kept row
 * @param raw a kept row's text
 * @param rejectedRows in order
 * @param timesNeverFall which spares later checks of the times a pass over them
 */
public record ValidatedRecords(
        Batch rows,
        IntToLongFunction position,
        IntFunction<String> raw,
        List<RejectedRow> rejectedRows,
        boolean timesNeverFall) {
    public static final ValidatedRecords NOTHING =
            new ValidatedRecords(IntakeBatch.NO_ROWS, row -> 0, row -> "", List.of());

    public ValidatedRecords(
            Batch rows, IntToLongFunction position, IntFunction<String> raw, List<RejectedRow> rejectedRows) {
        this(rows, position, raw, rejectedRows, neverFall(rows.times()));
    }

    /** With no branch, so that it runs on vectors. It starts from the least time there is, so that no step overflows unseen. */
    private static boolean neverFall(long[] times) {
        long steps = times.length == 0 ? 0 : times[0] + EventTime.LIMIT;
        for (int row = 1; row < times.length; row++) {
            steps |= (times[row] - times[row - 1]) | (times[row] + EventTime.LIMIT);
        }
        return steps >= 0;
    }

    /** Whether every time is between the least that there is and this one. */
    public boolean timesAreUpTo(long latest) {
        long[] times = rows.times();
        if (timesNeverFall) {
            return times.length == 0 || times[times.length - 1] <= latest;
        }
        long outside = 0;
        for (long time : times) {
            // A time for which one difference overflows makes the other negative.
            outside |= (time + EventTime.LIMIT) | (latest - time);
        }
        return outside >= 0;
    }

    public RejectedRow reject(int row, Loss.Reason reason, String detail) {
        return new RejectedRow(
                row, reason, position.applyAsLong(row), detail, raw.apply(row), rows.times()[row], rows.row(row));
    }

    /** Some of the rows, with the rejections from before the first of them to after the last. */
    public ValidatedRecords slice(int from, int to) {
        if (from == 0 && to == rows.size()) {
            return this;
        }
        return new ValidatedRecords(
                rows.slice(from, to),
                row -> position.applyAsLong(from + row),
                row -> raw.apply(from + row),
                rejectedRows.stream()
                        .filter(lost -> from <= lost.before() && lost.before() <= to)
                        .map(lost -> lost.before(lost.before() - from))
                        .toList());
    }
}
