package weir.engine.intake;

import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import weir.api.data.Batch;
import weir.api.operator.Loss;

/**
 * Records that have been judged each by itself.
 *
 * @param rows those that are kept so far, with their times
 * @param position of a kept row
 * @param raw a kept row's text
 * @param rejections in order
 */
record Screened(Batch rows, IntToLongFunction position, IntFunction<String> raw, List<Rejection> rejections) {
    static final Screened NOTHING = new Screened(Delivery.NO_ROWS, row -> 0, row -> "", List.of());

    Rejection reject(int row, Loss.Reason reason, String detail) {
        return new Rejection(
                row, reason, position.applyAsLong(row), detail, raw.apply(row), rows.times()[row], rows.row(row));
    }
}
