package weir.engine.intake;

import java.util.Arrays;
import java.util.List;
import weir.api.data.Batch;
import weir.api.operator.Loss;

/**
 * What a feed has for the graph.
 *
 * @param marks the watermark after each row
 * @param losses in order
 * @param watermark after all of it
 */
public record Delivery(Batch rows, long[] marks, List<Placed> losses, long watermark) {
    static final Batch NO_ROWS = new Batch(List.of(), new long[0]);

    /** A loss, and how many of the rows came before it. */
    public record Placed(int after, Loss loss) {}

    public static Delivery of(Batch rows, long watermark) {
        var marks = new long[rows.size()];
        Arrays.fill(marks, watermark);
        return new Delivery(rows, marks, List.of(), watermark);
    }

    public static Delivery nothing(long watermark) {
        return of(NO_ROWS, watermark);
    }
}
