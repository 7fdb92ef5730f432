package weir.engine.runtime.intake.batch;

import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import weir.api.data.Batch;
import weir.api.operator.Loss;

/**
 * Records that have been validated each by itself.
 *
 * @param rows those that are kept so far, with their times
 * @param position of a kept row
 * @param raw a kept row's text
 * @param rejectedRows in order
 */
public record ValidatedRecords(
        Batch rows, IntToLongFunction position, IntFunction<String> raw, List<RejectedRow> rejectedRows) {
    public static final ValidatedRecords NOTHING =
            new ValidatedRecords(IntakeBatch.NO_ROWS, row -> 0, row -> "", List.of());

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
