package weir.engine.runtime.sort;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.Column;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.time.EventTime;
import weir.support.keys.RowSorter;
import weir.support.rows.ValueSizes;

/** Takes rows in any order, then gives them by time, ties in order of arrival. Rows that came sorted are not sorted again. */
public final class ExternalSorter implements AutoCloseable {
    /** How many runs are merged at once. A block of each must fit the budget together. */
    private static final int FAN_IN = 256;

    private static final int LARGEST_BLOCK = 4096;
    private static final int BATCH_OVERHEAD_BYTES = 200;
    private static final int STRING_OVERHEAD_BYTES = 48;

    private final List<Type> types;
    private final long budget;
    private final Path folder;
    private final SortedRunCodec codec;
    private final List<SortedRun> runs = new ArrayList<>();
    private final Deque<Batch> held = new ArrayDeque<>();
    private long heldBytes;
    private boolean allInOrder = true;
    private long lastTime = EventTime.BEGINNING;
    private int blockRows = LARGEST_BLOCK;

    /** @param budget the bytes of rows that it may hold in memory */
    public ExternalSorter(List<Type> types, long budget, Path folder) {
        this.types = types;
        this.budget = budget;
        this.folder = folder;
        codec = new SortedRunCodec(budget / 4);
    }

    public void add(Batch rows) throws IOException {
        if (rows.isEmpty()) {
            return;
        }
        allInOrder = allInOrder && follows(lastTime, rows.times());
        lastTime = rows.times()[rows.size() - 1];
        if (allInOrder && !runs.isEmpty()) {
            runs.get(0).append(rows);
            return;
        }
        held.add(rows);
        heldBytes += footprint(rows);
        if (heldBytes > budget) {
            spill();
        }
    }

    /** Ends the input. */
    public SortedRowReader rowReader() throws IOException {
        if (runs.isEmpty()) {
            return new SortedRowReader(allInOrder ? held::poll : sortHeld());
        }
        spill();
        return new SortedRowReader(runs.size() == 1 ? runs.get(0) : merge(runs));
    }

    @Override
    public void close() {
        held.clear();
        for (SortedRun run : runs) {
            run.close();
        }
    }

    private static boolean follows(long earlier, long[] times) {
        long last = earlier;
        for (long time : times) {
            if (time < last) {
                return false;
            }
            last = time;
        }
        return true;
    }

    private void spill() throws IOException {
        if (held.isEmpty()) {
            return;
        }
        long rowBytes = heldBytes / held.stream().mapToLong(Batch::size).sum();
        blockRows = (int) Math.max(1, Math.min(LARGEST_BLOCK, budget / FAN_IN / rowBytes));
        // Batches that are in order stay as they are. They all go to the first run, so a merge holds only one of them.
        TimeSortedBlockIterator sorted = allInOrder ? held::poll : sortHeld();
        heldBytes = 0;
        for (Batch block = sorted.next(); block != null; block = sorted.next()) {
            if (runs.isEmpty() || block.times()[0] < runs.get(runs.size() - 1).lastTime()) {
                runs.add(new SortedRun(folder, codec, 0));
            }
            runs.get(runs.size() - 1).append(block);
        }
        while (runs.size() >= FAN_IN
                && runs.get(runs.size() - FAN_IN).merges()
                        == runs.get(runs.size() - 1).merges()) {
            mergeNewest();
        }
    }

    private void mergeNewest() throws IOException {
        var merged = new SortedRun(folder, codec, runs.get(runs.size() - 1).merges() + 1);
        runs.add(merged);
        List<SortedRun> newest = runs.subList(runs.size() - 1 - FAN_IN, runs.size() - 1);
        TimeSortedBlockIterator blocks = merge(newest);
        for (Batch block = blocks.next(); block != null; block = blocks.next()) {
            merged.append(block);
        }
        for (SortedRun run : newest) {
            run.close();
        }
        newest.clear();
    }

    private TimeSortedBlockIterator merge(List<SortedRun> sources) throws IOException {
        var readers = new ArrayList<SortedRowReader>();
        for (SortedRun run : sources) {
            readers.add(new SortedRowReader(run));
        }
        return new SortedRunMerger(types, readers, blockRows);
    }

    private TimeSortedBlockIterator sortHeld() {
        var all = new BatchBuilder(types);
        while (!held.isEmpty()) {
            all.addAll(held.remove());
        }
        var times = new long[all.size()];
        Arrays.setAll(times, all::time);
        int[] order = RowSorter.byTime(times);
        int rows = blockRows;
        Iterator<Batch> blocks = IntStream.iterate(0, from -> from < order.length, from -> from + rows)
                .mapToObj(from -> all.take(Arrays.copyOfRange(order, from, Math.min(order.length, from + rows))))
                .iterator();
        return () -> blocks.hasNext() ? blocks.next() : null;
    }

    /** Counts each row's text, even where rows share it now: read back from disk, they may not. */
    private static long footprint(Batch rows) {
        long bytes = (BATCH_OVERHEAD_BYTES + (long) rows.size() * Long.BYTES)
                * (rows.columns().size() + 1);
        for (Column column : rows.columns()) {
            if (column instanceof StringColumn strings) {
                for (int row = 0; row < rows.size(); row++) {
                    String text = strings.get(row);
                    bytes += text == null ? 0 : STRING_OVERHEAD_BYTES + text.length();
                }
            } else {
                bytes += ValueSizes.of(column);
            }
        }
        return bytes;
    }
}
