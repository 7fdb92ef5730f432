package weir.operators.window;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.operators.state.SpillConstants;

/**
 * Some partitions of a row window, as they are saved from the heap.
 *
 * @param rows with all the columns that are held, one partition after the other in the order in which they began
 * @param counts for each, how many rows have entered it
 */
@SuppressWarnings("ArrayRecordComponent")
record SavedRowWindowPartitions(Batch rows, int[] sizes, long[] counts) {
    void write(StateWriter out) {
        out.writeBatch(rows);
        out.writeInts(sizes);
        out.writeLongs(counts);
    }

    /** @param widen adds to rows the columns that are held, given their keys and then their watched values */
    static List<SavedRowWindowPartitions> read(StateReader in, BiFunction<Batch, List<Column>, Batch> widen) {
        if (in.version() >= SpillConstants.STATE_VERSION) {
            return List.of(new SavedRowWindowPartitions(in.readBatch(), in.readInts(), in.readLongs()));
        }
        // Version 1 has the keys, and then each partition's rows and their watched values.
        var partitions = new ArrayList<SavedRowWindowPartitions>();
        int count = in.readInt();
        List<Column> keys = in.readColumns();
        for (int partition = 0; partition < count; partition++) {
            long[] times = in.readLongs();
            var values = new ArrayList<Column>();
            for (Column key : keys) {
                values.add(Column.repeat(key.type(), key.value(partition), times.length));
            }
            var unusedSize = in.readInt();
            var held = new Batch(in.readColumns(), times);
            int size = in.readInt();
            values.addAll(in.readColumns());
            partitions.add(new SavedRowWindowPartitions(
                    widen.apply(held, values), new int[] {size}, new long[] {in.readLong()}));
        }
        return partitions;
    }
}
