package weir.operators.relational;

import java.util.List;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.operator.Output;
import weir.support.rows.OutputBuffer;

/** A computation on boxed rows. */
public interface RowByRowComputation extends IncrementalComputation {
    /** Computes what {@link #change} needs, for many rows at once. Each row keeps its time and sign. */
    default Batch prepare(int input, Batch rows) {
        return rows;
    }

    /** Takes some of the prepared rows, from one index up to another. */
    void change(int input, Batch prepared, int from, int to, OutputBuffer out);

    /** All the changes of an instant or a revision have come: it gives what it has not yet given. */
    void settle(OutputBuffer out);

    @Override
    default void apply(InstantBatch changes, Output out) {
        var buffer = new OutputBuffer(changes.resultTypes, out);

        List<Batch> prepared = IntStream.range(0, changes.inputOrder().length)
                .mapToObj(input -> prepare(input, changes.rows(input)))
                .toList();
        for (int instant = 0; instant < changes.size(); instant++) {
            buffer.at(changes.time(instant));
            int[] moment = changes.momentsOf(new int[] {instant});
            if (moment != null) {
                buffer.atMoment(moment[0]);
            }
            for (int input : changes.inputOrder()) {
                if (changes.start(input, instant) < changes.end(input, instant)) {
                    change(
                            input,
                            prepared.get(input),
                            changes.start(input, instant),
                            changes.end(input, instant),
                            buffer);
                }
            }
            settle(buffer);
        }
        buffer.flush();
    }
}
