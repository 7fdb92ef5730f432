package weir.operators.window;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.OperatorContext;
import weir.api.plan.Expression;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.support.rows.ValueSizes;
import weir.support.slots.SlotAllocator;
import weir.support.slots.SlottedRowStore;

/**
 * The rows of all the partitions of a row window, in slots. A key or a watched value that must be computed is held as one more column of its
 * row, and one that is a column or a constant takes no room.
 */
final class WindowRowStore {
    /** Stands for the column of a constant. */
    private static final int CONSTANT = -1;

    /** So many free slots are working room for a batch, and no reason to move the rows. */
    private static final int SPARE_SLOTS = 8192;

    /** The length of a batch's texts is estimated from about so many of its rows. */
    private static final int MEASURED_ROWS = 32;

    private final int inputWidth;
    private final List<Type> types;

    /** The keys, and then the watched values. */
    private final List<Expression> expressions;

    private final int keyCount;

    /** For each of the expressions, its column. */
    private final int[] columns;

    private final List<Evaluator> computed;
    private SlottedRowStore store;
    private SlotAllocator slots = new SlotAllocator();

    /** The mean over the rows that are held. */
    private double textLength;

    private long bytesPerRow;

    WindowRowStore(Schema input, List<Expression> keys, List<Expression> watched, OperatorContext context) {
        inputWidth = input.size();
        keyCount = keys.size();
        expressions = Stream.concat(keys.stream(), watched.stream()).toList();
        columns = new int[expressions.size()];
        types = new ArrayList<>(input.types());
        var calls = new ArrayList<Expression>();
        for (int index = 0; index < columns.length; index++) {
            Expression expression = expressions.get(index);
            if (expression instanceof Expression.Reference reference) {
                columns[index] = input.indexOf(reference.name());
            } else if (expression instanceof Expression.Literal && index >= keyCount) {
                columns[index] = CONSTANT;
            } else {
                columns[index] = types.size();
                types.add(expression.type());
                calls.add(expression);
            }
        }
        computed = context.compile(calls, input);
        store = new SlottedRowStore(types);
        bytesPerRow = store.bytesPerSlot() + Integer.BYTES;
    }

    /** Rows of the input, with the columns that are held. */
    Batch widen(Batch rows) {
        return computed.isEmpty() ? rows : rows.plus(Evaluator.evaluateAll(computed, rows));
    }

    /** The same, given their keys and then their watched values. */
    Batch widen(Batch rows, List<Column> values) {
        return rows.plus(IntStream.range(0, columns.length)
                .filter(index -> columns[index] >= inputWidth)
                .mapToObj(values::get)
                .toList());
    }

    /** The input's columns, of those that are held. */
    List<Column> inputOf(List<Column> held) {
        return held.subList(0, inputWidth);
    }

    List<Column> keysOf(List<Column> held) {
        var keys = new ArrayList<Column>(keyCount);
        for (int key = 0; key < keyCount; key++) {
            keys.add(held.get(columns[key]));
        }
        return keys;
    }

    /** Holds the rows of a widened batch, and gives their slots. */
    int[] add(Batch rows) {
        long length = textLengthOf(rows);
        textLength = (textLength * slots.used() + length) / Math.max(1, slots.used() + rows.size());
        bytesPerRow = store.bytesPerSlot() + Integer.BYTES + (long) textLength;
        var given = new int[rows.size()];
        for (int row = 0; row < given.length; row++) {
            given[row] = slots.allocate();
        }
        store.setAll(given, rows);
        return given;
    }

    /** An estimate of the length of all the texts and nested values in a batch. */
    static long textLengthOf(Batch rows) {
        long length = 0;
        int stride = rows.size() / MEASURED_ROWS + 1;
        for (Column column : rows.columns()) {
            length += column.type().isBasic() ? 0 : ValueSizes.of(column);
            for (int row = 0; column instanceof StringColumn texts && row < rows.size(); row += stride) {
                String text = texts.get(row);
                length += text == null ? 0 : (long) text.length() * Math.min(stride, rows.size() - row);
            }
        }
        return length;
    }

    /** Gives the row's slot. */
    int read(StateReader in) {
        int slot = slots.allocate();
        store.read(slot, in);
        return slot;
    }

    void write(int slot, StateWriter out) {
        store.write(slot, out);
    }

    void free(int slot) {
        slots.free(slot);
    }

    long time(int slot) {
        return store.time(slot);
    }

    @Nullable
    Object value(int slot, int watched) {
        int column = columns[keyCount + watched];
        return column == CONSTANT ? constant(watched) : store.value(slot, column);
    }

    boolean isNull(int slot, int watched) {
        int column = columns[keyCount + watched];
        return column == CONSTANT ? constant(watched) == null : store.isNull(slot, column);
    }

    long longValue(int slot, int watched) {
        int column = columns[keyCount + watched];
        return column == CONSTANT ? (Long) requireNonNull(constant(watched)) : store.longValue(slot, column);
    }

    double doubleValue(int slot, int watched) {
        int column = columns[keyCount + watched];
        return column == CONSTANT ? (Double) requireNonNull(constant(watched)) : store.doubleValue(slot, column);
    }

    /** Compares two rows by a watched number. */
    int compare(int slot, int otherSlot, int watched) {
        int column = columns[keyCount + watched];
        return column == CONSTANT ? 0 : store.compare(slot, column, store, otherSlot);
    }

    /** With all the columns that are held. */
    List<Column> columns(int[] wanted) {
        return store.columns(wanted);
    }

    /** The same with their times. */
    Batch rows(int[] wanted) {
        return store.rows(wanted);
    }

    /** Whether so many rows have left that it pays to move the others when memory is short. */
    boolean isPartlyFree() {
        return slots.bound() - slots.used() > slots.used() / 8;
    }

    boolean isMostlyFree() {
        return slots.bound() > 4L * slots.used() + SPARE_SLOTS;
    }

    /** Moves the rows to a store with no free slot. No row may be held but by these partitions. */
    void compact(List<RowWindowPartition> partitions) {
        SlottedRowStore before = store;
        store = new SlottedRowStore(types);
        store.makeRoomFor(slots.used());
        slots = new SlotAllocator();
        partitions.forEach(partition -> partition.moveRows(slot -> {
            int fresh = slots.allocate();
            store.set(fresh, before, slot);
            return fresh;
        }));
    }

    /** An estimate of the heap that a row takes. */
    long bytesPerRow() {
        return bytesPerRow;
    }

    /** The heap that free slots take. */
    long freeBytes() {
        return Math.max(0, store.footprint() - ((long) slots.used() + SPARE_SLOTS) * store.bytesPerSlot());
    }

    private @Nullable Object constant(int watched) {
        return ((Expression.Literal) expressions.get(keyCount + watched)).value();
    }
}
