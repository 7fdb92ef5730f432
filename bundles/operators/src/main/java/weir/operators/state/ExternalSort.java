package weir.operators.state;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.state.KeyedState;
import weir.api.time.EventTime;
import weir.support.rows.RowBuffer;

/** Sorts more rows than fit in the heap, as sorted runs that are then merged. */
record ExternalSort(KeyedState state, List<Type> types) {
    /** Sorting takes about so many times the size of the rows. */
    private static final int SORTING_FACTOR = 3;

    /** Ties stay as they were. */
    void byTime(Iterable<Batch> rows, Consumer<Batch> taker) {
        var runs = new ArrayList<SpillableRows>();
        var unsorted = new RowBuffer(types);
        for (Iterator<Batch> each = rows.iterator(); each.hasNext(); ) {
            unsorted.add(each.next());
            if (!each.hasNext() || unsorted.footprint() * SORTING_FACTOR > state.workingMemory()) {
                var run = new SpillableRows(state, types);
                run.add(RowBuffer.byTime(unsorted.rows()));
                run.spill();
                runs.add(run);
                unsorted = new RowBuffer(types);
            }
        }
        merge(runs.stream().map(RunReader::new).collect(Collectors.toCollection(ArrayList::new)), taker);
        runs.forEach(SpillableRows::discard);
    }

    /** Each round gives what no unread block can come before: all up to the first end of a block at hand. */
    private void merge(List<RunReader> runs, Consumer<Batch> taker) {
        while (!runs.isEmpty()) {
            int first = 0;
            for (int run = 1; run < runs.size(); run++) {
                first = runs.get(run).lastTime() < runs.get(first).lastTime() ? run : first;
            }
            long time = runs.get(first).lastTime();
            var parts = new ArrayList<Batch>();
            for (int run = 0; run < runs.size(); run++) {
                parts.add(runs.get(run).takeBefore(run <= first ? time + 1 : time));
            }
            taker.accept(RowBuffer.byTime(RowBuffer.concat(types, parts)));
            if (!runs.get(first).readBlock()) {
                runs.remove(first);
            }
        }
    }

    private static final class RunReader {
        private final Iterator<Batch> blocks;
        private Batch block;
        private int next;

        RunReader(SpillableRows run) {
            blocks = run.iterator();
            block = blocks.next();
        }

        long lastTime() {
            return block.times()[block.size() - 1];
        }

        Batch takeBefore(long time) {
            int from = next;
            next = EventTime.firstAtOrAfter(block.times(), from, time);
            return block.slice(from, next);
        }

        boolean readBlock() {
            if (!blocks.hasNext()) {
                return false;
            }
            block = blocks.next();
            next = 0;
            return true;
        }
    }
}
