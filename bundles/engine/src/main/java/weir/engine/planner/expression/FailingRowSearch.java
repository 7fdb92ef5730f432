package weir.engine.planner.expression;

import java.util.BitSet;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.problem.RunException;

/** Finds the rows of a batch on which a computation fails, by trying it on ever smaller pieces. */
public final class FailingRowSearch {
    /** Is told of each row that fails alone. */
    @FunctionalInterface
    public interface FailedRowConsumer {
        void row(Batch alone, RunException failure);
    }

    private FailingRowSearch() {}

    /** The numbers of the rows on which it succeeds. */
    public static int[] passing(Batch rows, Consumer<Batch> computation, FailedRowConsumer failed) {
        var bad = new BitSet();
        attempt(rows, 0, computation, failed, bad::set);
        return IntStream.range(0, rows.size()).filter(row -> !bad.get(row)).toArray();
    }

    /** The computation has each of the other rows once in a piece on which it succeeds, in their order. */
    public static void run(Batch rows, Consumer<Batch> computation, FailedRowConsumer failed) {
        attempt(rows, 0, computation, failed, row -> {});
    }

    private static void attempt(
            Batch rows, int first, Consumer<Batch> computation, FailedRowConsumer failed, IntConsumer bad) {
        try {
            computation.accept(rows);
        } catch (RunException failure) {
            if (rows.isEmpty()) {
                throw failure;
            }
            if (rows.size() == 1) {
                failed.row(rows, failure);
                bad.accept(first);
                return;
            }
            int half = rows.size() / 2;
            attempt(rows.slice(0, half), first, computation, failed, bad);
            attempt(rows.slice(half, rows.size()), first + half, computation, failed, bad);
        }
    }
}
