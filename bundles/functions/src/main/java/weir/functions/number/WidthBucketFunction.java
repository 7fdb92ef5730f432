package weir.functions.number;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.DOUBLE;

import java.util.List;
import weir.api.function.Signature;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.StockScalarFunction;

/** WIDTH_BUCKET, which sorts numbers into the bars of a histogram. */
public final class WidthBucketFunction {
    private WidthBucketFunction() {}

    public static StockScalarFunction definition() {
        return StockScalarFunction.byRow(
                "width_bucket",
                "Which of n equal buckets between two bounds holds a number: 0 before them, and n + 1 after.",
                List.of(Signature.of(BIGINT, DOUBLE, DOUBLE, DOUBLE, BIGINT)),
                (row, results) -> results.addLong(bucket(row)));
    }

    private static long bucket(ArgumentCursor row) {
        double direction = row.getDouble(1) < row.getDouble(2) ? 1 : -1;
        double number = direction * row.getDouble(0);
        double start = direction * row.getDouble(1);
        double end = direction * row.getDouble(2);
        long count = row.getLong(3);
        if (count < 1 || count > Integer.MAX_VALUE) {
            throw row.failure("the number of buckets must be from 1 to " + Integer.MAX_VALUE);
        }
        if (start == end || !Double.isFinite((end - start) * (double) count)) {
            throw row.failure("the bounds must differ, by a distance that a DOUBLE holds once for each bucket");
        }
        if (Double.isNaN(number)) {
            throw row.failure("no bucket holds NaN; pass over it with IS_NAN");
        }
        if (number < start || number >= end) {
            return number < start ? 0 : count + 1;
        }
        // Multiplying first keeps a whole number that lies on an edge exactly there.
        return Math.min(count, (long) ((number - start) * (double) count / (end - start)) + 1);
    }
}
