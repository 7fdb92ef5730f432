package weir.engine.runtime.sort;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.Type;
import weir.api.time.EventTime;
import weir.support.keys.RowSorter;

/** Merges sorted runs. Of rows with one time, those of an earlier run come first. */
final class SortedRunMerger implements TimeSortedBlockIterator {
    private final List<Type> types;
    private final int blockRows;
    private final SortedRowReader[] runs;

    /** A binary heap of the runs' numbers, the one with the next row on top. */
    private final int[] heap;

    /** Each run's next time, side by side, since the heap reads little else. */
    private final long[] times;

    SortedRunMerger(List<Type> types, List<SortedRowReader> runs, int blockRows) {
        this.types = types;
        this.blockRows = blockRows;
        this.runs = runs.toArray(SortedRowReader[]::new);
        times = runs.stream().mapToLong(SortedRowReader::nextTime).toArray();
        heap = RowSorter.byTime(times);
    }

    @Override
    public @Nullable Batch next() throws IOException {
        var merged = new BatchBuilder(types);
        while (merged.size() < blockRows && times[heap[0]] != EventTime.END) {
            int run = heap[0];
            int rival = heap.length == 1 ? -1 : heap[lesserChild(0)];
            runs[run].moveTo(merged, rival < 0 ? EventTime.END : run < rival ? times[rival] : times[rival] - 1);
            times[run] = runs[run].nextTime();
            sink(run);
        }
        return merged.size() == 0 ? null : merged.build();
    }

    private void sink(int run) {
        int place = 0;
        while (2 * place + 1 < heap.length) {
            int child = lesserChild(place);
            if (!precedes(heap[child], run)) {
                break;
            }
            heap[place] = heap[child];
            place = child;
        }
        heap[place] = run;
    }

    private int lesserChild(int place) {
        int left = 2 * place + 1;
        return left + 1 < heap.length && precedes(heap[left + 1], heap[left]) ? left + 1 : left;
    }

    private boolean precedes(int run, int other) {
        return times[run] < times[other] || (times[run] == times[other] && run < other);
    }
}
