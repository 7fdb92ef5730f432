package weir.support.slots;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.support.keys.SortableEncoding;

/**
 * Rows and their times in numbered slots. A row's values lie side by side, so that one which is read at random costs one cache line.
 * Rows are equal as {@link Column#compare} has it, and their times have no say. Stores that meet have the same types.
 */
public final class SlottedRowStore {
    /** No slot. Read as a row, it is all NULLs. */
    public static final int NONE = -1;

    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
    private static final int STRING_BYTES = 48;

    private final List<Type> types;

    /** For each column, its place among a row's words or among its strings. */
    private final int[] places;

    private final boolean[] isText;

    /** For each word of a row, whether it is a DOUBLE. The time comes first, then the values, and then a bit for each that is NULL. */
    private final boolean[] isDouble;

    private final int firstNullWord;
    private final int width;
    private final int stringWidth;
    private long[] words = {};
    private final PagedStrings strings = new PagedStrings();
    private int capacity;
    private boolean hasNulls;

    public SlottedRowStore(List<Type> types) {
        this.types = types;
        places = new int[types.size()];
        isText = new boolean[places.length];
        int wordCount = 1;
        int stringCount = 0;
        for (int column = 0; column < places.length; column++) {
            isText[column] = SortableEncoding.encodedType(types.get(column)) == Type.STRING;
            places[column] = isText[column] ? stringCount++ : wordCount++;
        }
        firstNullWord = wordCount;
        width = wordCount + (wordCount == 1 ? 0 : wordCount / Long.SIZE + 1);
        stringWidth = stringCount;
        isDouble = new boolean[width];
        for (int column = 0; column < places.length; column++) {
            if (types.get(column) == Type.DOUBLE) {
                isDouble[places[column]] = true;
            }
        }
    }

    /** A store with each row of a batch in the slot of its number. */
    public static SlottedRowStore of(Batch rows) {
        var types = new ArrayList<Type>(rows.columns().size());
        rows.columns().forEach(column -> types.add(column.type()));
        var store = new SlottedRowStore(types);
        var slots = new int[rows.size()];
        for (int row = 0; row < slots.length; row++) {
            slots[row] = row;
        }
        store.setAll(slots, rows);
        return store;
    }

    /** Copies each row of a batch, and its time, into the slot that is given for it. */
    public void setAll(int[] slots, Batch rows) {
        int highest = NONE;
        for (int slot : slots) {
            highest = Math.max(highest, slot);
        }
        makeRoomFor(highest);
        putLongs(0, slots, rows.times());
        setColumns(slots, rows.columns());
    }

    /** The same without times, into slots for which there is room. Of rows that are given one slot, the last stays. */
    public void setColumns(int[] slots, List<Column> columns) {
        for (int column = 0; column < places.length; column++) {
            put(places[column], slots, SortableEncoding.encode(columns.get(column)));
        }
    }

    /** Copies a row and its time into a slot. */
    public void set(int slot, SlottedRowStore source, int sourceSlot) {
        makeRoomFor(slot);
        for (int word = 0; word < width; word++) {
            words[slot * width + word] = source.words[sourceSlot * width + word];
        }
        for (int place = 0; place < stringWidth; place++) {
            strings.set(slot * stringWidth + place, source.strings.get(sourceSlot * stringWidth + place));
        }
        hasNulls |= source.hasNulls;
    }

    public long time(int slot) {
        return words[slot * width];
    }

    /** The boxed value, for code off the hot path. */
    public @Nullable Object value(int slot, int column) {
        if (isNull(slot, column)) {
            return null;
        }
        return switch (types.get(column).kind()) {
            case STRING -> strings.get(slot * stringWidth + places[column]);
            case BIGINT, TIMESTAMP -> longValue(slot, column);
            case DOUBLE -> doubleValue(slot, column);
            case BOOLEAN -> longValue(slot, column) != 0;
            default -> column(column, new int[] {slot}).value(0);
        };
    }

    public boolean isNull(int slot, int column) {
        int place = places[column];
        if (slot == NONE || isText[column]) {
            return slot == NONE || strings.get(slot * stringWidth + place) == null;
        }
        return hasNulls && (word(slot, firstNullWord + place / Long.SIZE) & (1L << place)) != 0;
    }

    /** The value in a column that is held in longs. */
    public long longValue(int slot, int column) {
        return word(slot, places[column]);
    }

    public double doubleValue(int slot, int column) {
        return Double.longBitsToDouble(word(slot, places[column]));
    }

    /** Writes one row and its time, with no header. */
    public void write(int slot, StateWriter out) {
        for (int word = 0; word < width; word++) {
            out.writeLong(words[slot * width + word]);
        }
        for (int place = 0; place < stringWidth; place++) {
            String text = strings.get(slot * stringWidth + place);
            out.writeBoolean(text != null);
            if (text != null) {
                out.writeString(text);
            }
        }
    }

    /** Reads into a slot what {@link #write} wrote. */
    public void read(int slot, StateReader in) {
        makeRoomFor(slot);
        for (int word = 0; word < width; word++) {
            words[slot * width + word] = in.readLong();
            hasNulls |= word >= firstNullWord && words[slot * width + word] != 0;
        }
        for (int place = 0; place < stringWidth; place++) {
            strings.set(slot * stringWidth + place, in.readBoolean() ? in.readString() : null);
        }
    }

    /** Orders two rows by one column, as {@link Column#compare} does. */
    public int compare(int slot, int column, SlottedRowStore other, int otherSlot) {
        int place = places[column];
        if (isText[column]) {
            String mine = strings.get(slot * stringWidth + place);
            String theirs = other.strings.get(otherSlot * stringWidth + place);
            return mine == null || theirs == null
                    ? Boolean.compare(mine == null, theirs == null)
                    : mine.compareTo(theirs);
        }
        if ((hasNulls || other.hasNulls) && (isNull(slot, column) || other.isNull(otherSlot, column))) {
            return Boolean.compare(isNull(slot, column), other.isNull(otherSlot, column));
        }
        long mine = words[slot * width + place];
        long theirs = other.words[otherSlot * width + place];
        return isDouble[place]
                ? Double.compare(Double.longBitsToDouble(mine) + 0.0, Double.longBitsToDouble(theirs) + 0.0)
                : Long.compare(mine, theirs);
    }

    public boolean equal(int slot, SlottedRowStore other, int otherSlot) {
        for (int word = 1; word < width; word++) {
            long mine = words[slot * width + word];
            long theirs = other.words[otherSlot * width + word];
            if (mine != theirs && !(isDouble[word] && areEqualDoubles(mine, theirs))) {
                return false;
            }
        }
        for (int place = 0; place < stringWidth; place++) {
            if (!Objects.equals(
                    strings.get(slot * stringWidth + place), other.strings.get(otherSlot * stringWidth + place))) {
                return false;
            }
        }
        return true;
    }

    /** Equal rows have the same hash, all of whose bits are well mixed. */
    public int hash(int slot) {
        long hash = 0;
        for (int word = 1; word < width; word++) {
            long value = words[slot * width + word];
            hash = mix(hash, isDouble[word] ? canonical(value) : value);
        }
        for (int place = 0; place < stringWidth; place++) {
            hash = mix(hash, Objects.hashCode(strings.get(slot * stringWidth + place)));
        }
        return (int) (mix(hash, 0) >>> Integer.SIZE);
    }

    /** The rows in some slots, with their times. None is {@link #NONE}. */
    public Batch rows(int[] slots) {
        return new Batch(columns(slots), longs(0, slots));
    }

    public List<Column> columns(int[] slots) {
        boolean mayBeNull = hasNulls || hasNone(slots);
        var columns = new ArrayList<Column>(types.size());
        for (int column = 0; column < types.size(); column++) {
            columns.add(column(column, slots, mayBeNull));
        }
        return columns;
    }

    public Column column(int column, int[] slots) {
        return column(column, slots, hasNulls || hasNone(slots));
    }

    private static boolean hasNone(int[] slots) {
        int signs = 0;
        for (int slot : slots) {
            signs |= slot;
        }
        return signs < 0;
    }

    private Column column(int column, int[] slots, boolean mayBeNull) {
        int place = places[column];
        Type type = types.get(column);
        if (isText[column]) {
            return SortableEncoding.decode(type, StringColumn.plain(texts(place, slots)));
        }
        boolean[] nulls = mayBeNull ? nulls(place, slots) : null;
        if (type.isHeldInLongs()) {
            return new LongColumn(type, longs(place, slots), nulls);
        }
        return type == Type.DOUBLE
                ? new DoubleColumn(doubles(place, slots), nulls)
                : new BooleanColumn(booleans(place, slots), nulls);
    }

    /** An estimate of the heap that it holds, in bytes. */
    public long footprint() {
        return (long) words.length * Long.BYTES + (long) strings.capacity() * STRING_BYTES;
    }

    /** The part of the footprint that one slot takes. */
    public long bytesPerSlot() {
        return (long) width * Long.BYTES + (long) stringWidth * STRING_BYTES;
    }

    public void makeRoomFor(int slot) {
        if (slot >= capacity) {
            reserve(Math.max(slot + 1, capacity + (capacity >> 1)));
        }
    }

    private void reserve(int slots) {
        capacity = slots;
        words = Arrays.copyOf(words, Math.multiplyExact(slots, width));
        strings.reserve(Math.multiplyExact(slots, stringWidth));
    }

    private void put(int place, int[] slots, Column column) {
        int rows = column.size();
        if (column instanceof StringColumn texts) {
            for (int row = 0; row < rows; row++) {
                strings.set(slots[row] * stringWidth + place, texts.get(row));
            }
            return;
        }
        boolean[] nulls = column.nulls();
        if (nulls != null) {
            // Equal rows must have equal words.
            for (int row = 0; row < rows; row++) {
                words[slots[row] * width + place] = nulls[row] ? 0 : bitsOf(column, row);
            }
        } else if (column instanceof LongColumn longs) {
            putLongs(place, slots, longs.values());
        } else if (column instanceof DoubleColumn doubles) {
            for (int row = 0; row < rows; row++) {
                words[slots[row] * width + place] = Double.doubleToRawLongBits(doubles.get(row));
            }
        } else {
            for (int row = 0; row < rows; row++) {
                words[slots[row] * width + place] = bitsOf(column, row);
            }
        }
        hasNulls |= nulls != null;
        for (int row = 0; hasNulls && row < rows; row++) {
            int at = slots[row] * width + firstNullWord + place / Long.SIZE;
            boolean isNull = nulls != null && nulls[row];
            words[at] = isNull ? words[at] | (1L << place) : words[at] & ~(1L << place);
        }
    }

    private static long bitsOf(Column column, int row) {
        if (column instanceof LongColumn longs) {
            return longs.get(row);
        }
        return column instanceof DoubleColumn doubles
                ? Double.doubleToRawLongBits(doubles.get(row))
                : ((BooleanColumn) column).get(row) ? 1 : 0;
    }

    private void putLongs(int place, int[] slots, long[] values) {
        for (int row = 0; row < values.length; row++) {
            words[slots[row] * width + place] = values[row];
        }
    }

    private long word(int slot, int place) {
        return slot == NONE ? 0 : words[slot * width + place];
    }

    private long[] longs(int place, int[] slots) {
        var values = new long[slots.length];
        for (int row = 0; row < slots.length; row++) {
            values[row] = word(slots[row], place);
        }
        return values;
    }

    private double[] doubles(int place, int[] slots) {
        var values = new double[slots.length];
        for (int row = 0; row < slots.length; row++) {
            values[row] = Double.longBitsToDouble(word(slots[row], place));
        }
        return values;
    }

    private boolean[] booleans(int place, int[] slots) {
        var values = new boolean[slots.length];
        for (int row = 0; row < slots.length; row++) {
            values[row] = word(slots[row], place) != 0;
        }
        return values;
    }

    private @Nullable String[] texts(int place, int[] slots) {
        var values = new @Nullable String[slots.length];
        for (int row = 0; row < slots.length; row++) {
            values[row] = slots[row] == NONE ? null : strings.get(slots[row] * stringWidth + place);
        }
        return values;
    }

    private boolean @Nullable [] nulls(int place, int[] slots) {
        boolean[] nulls = null;
        int nullWord = firstNullWord + place / Long.SIZE;
        for (int row = 0; row < slots.length; row++) {
            if (slots[row] == NONE || (hasNulls && (word(slots[row], nullWord) & (1L << place)) != 0)) {
                nulls = nulls == null ? new boolean[slots.length] : nulls;
                nulls[row] = true;
            }
        }
        return nulls;
    }

    private static boolean areEqualDoubles(long bits, long otherBits) {
        double one = Double.longBitsToDouble(bits);
        double other = Double.longBitsToDouble(otherBits);
        return one == other || (Double.isNaN(one) && Double.isNaN(other));
    }

    /** Adding zero turns -0 into 0, and every NaN gets the same bits. */
    private static long canonical(long bits) {
        return Double.doubleToLongBits(Double.longBitsToDouble(bits) + 0.0);
    }

    private static long mix(long hash, long value) {
        return (Long.rotateLeft(hash, Integer.SIZE) ^ value) * GOLDEN_RATIO;
    }
}
