package weir.operators.window;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.WindowStep;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.operator.Output;
import weir.support.slots.IntDeque;

/**
 * Notes the slots of the rows that a row window gives, and gathers them into batches. Such a slot may be freed at once, so this must be flushed
 * before any more rows are stored.
 */
final class RowWindowOutput {
    private static final int BATCH_ROWS = 4096;
    private static final int FIRST_CAPACITY = 16;

    private final WindowRowStore rows;
    private final boolean continuous;
    private final List<Type> boundTypes;

    private int[] slots = new int[FIRST_CAPACITY];
    private long[] times = new long[FIRST_CAPACITY];
    private boolean[] retractions = new boolean[FIRST_CAPACITY];
    private long[] starts = {};
    private long[] ends = {};
    private long[] numbers = {};
    private int size;
    private boolean retracts;
    private @Nullable Output out;

    /** The event time of the rows that are given now. */
    long now;

    /** How many steps there have been. */
    long steps;

    RowWindowOutput(WindowRowStore rows, WindowStep window) {
        this.rows = rows;
        continuous = window.shape() == WindowStep.Shape.CONTINUOUS;
        boundTypes = window.bounds().types();
        resize(FIRST_CAPACITY);
    }

    /** Begins a call of the operator, which must end with {@link #flush}. */
    void sendTo(Output target) {
        out = target;
    }

    void entered(int slot) {
        if (continuous) {
            add(slot, false);
        }
    }

    void evicted(int slot) {
        if (continuous) {
            add(slot, true);
        }
    }

    void stepped(IntDeque window, long start, long end) {
        if (continuous) {
            throw new IllegalStateException("a window that is not stepped made a step");
        }
        for (int index = 0; index < window.size(); index++) {
            starts[size] = start;
            ends[size] = end;
            numbers[size] = steps;
            add(window.get(index), false);
        }
        steps++;
    }

    void flush() {
        if (size == 0) {
            return;
        }
        List<Column> held = rows.columns(Arrays.copyOf(slots, size));
        var columns = new ArrayList<>(rows.inputOf(held));
        if (!continuous) {
            columns.add(new LongColumn(boundTypes.get(0), Arrays.copyOf(starts, size), null));
            columns.add(new LongColumn(boundTypes.get(1), Arrays.copyOf(ends, size), null));
            columns.add(new LongColumn(Type.BIGINT, Arrays.copyOf(numbers, size), null));
            columns.addAll(rows.keysOf(held));
        }
        var batch = new Batch(columns, Arrays.copyOf(times, size), retracts ? Arrays.copyOf(retractions, size) : null);
        size = 0;
        retracts = false;
        requireNonNull(out).emit(batch);
    }

    /** It leaves room for one more. */
    private void add(int slot, boolean retraction) {
        slots[size] = slot;
        times[size] = now;
        retractions[size] = retraction;
        retracts |= retraction;
        if (++size == slots.length) {
            if (size == BATCH_ROWS) {
                flush();
            } else {
                resize(2 * size);
            }
        }
    }

    private void resize(int capacity) {
        slots = Arrays.copyOf(slots, capacity);
        times = Arrays.copyOf(times, capacity);
        retractions = Arrays.copyOf(retractions, capacity);
        if (!continuous) {
            starts = Arrays.copyOf(starts, capacity);
            ends = Arrays.copyOf(ends, capacity);
            numbers = Arrays.copyOf(numbers, capacity);
        }
    }
}
