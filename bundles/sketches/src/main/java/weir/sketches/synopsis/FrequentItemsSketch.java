package weir.sketches.synopsis;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.datasketches.frequencies.ErrorType;
import org.apache.datasketches.frequencies.ItemsSketch;
import weir.api.data.Column;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/**
 * The frequent items sketch of DataSketches, after Misra and Gries. When a new item finds every counter taken, all are
 * lowered by about their median. The sum of those amounts bounds the error with certainty.
 */
public final class FrequentItemsSketch implements Synopsis<FrequentItemsSketch> {
    private static final Comparator<ItemCount> MOST_FREQUENT_FIRST =
            Comparator.comparingLong(ItemCount::count).reversed().thenComparing(ItemCount::item);

    private static final int OWN_BYTES = 280;

    /** Two slots of the table and a string's headers. The characters are counted apart. */
    private static final int COUNTER_BYTES = 72;

    /** An item, and how often it has come at least. */
    public record ItemCount(String item, long count) {}

    private final int slots;
    private ItemsSketch<String> sketch;

    /** The error of the sketches that went into this one. */
    private long inheritedError;

    private long characters;

    /** @param size the least number of counters. The library fills three quarters of a power of two */
    public FrequentItemsSketch(int size) {
        slots = 2 * Integer.highestOneBit((4 * size - 1) / 3);
        sketch = new ItemsSketch<>(slots);
    }

    @Override
    public void add(Column values, int row, long time) {
        count(String.valueOf(values.value(row)), 1);
    }

    @Override
    public void merge(FrequentItemsSketch later) {
        inheritedError += later.error();
        later.counts().forEach(itemCount -> count(itemCount.item, itemCount.count));
    }

    /** The most frequent first, and ties in the order of their texts. */
    public List<ItemCount> counts() {
        return unordered().sorted(MOST_FREQUENT_FIRST).toList();
    }

    /** By how much any count may be too low, also the 0 of an item that has no counter. */
    public long error() {
        return inheritedError + sketch.getMaximumError();
    }

    private Stream<ItemCount> unordered() {
        return Arrays.stream(sketch.getFrequentItems(ErrorType.NO_FALSE_NEGATIVES))
                .map(row -> new ItemCount(row.getItem(), row.getLowerBound()));
    }

    private void count(String item, long times) {
        boolean isNew = sketch.getLowerBound(item) == 0;
        if (isNew && sketch.getNumActiveItems() == sketch.getMaximumMapCapacity()) {
            layOutAfresh();
            sketch.update(item, times);
            characters =
                    unordered().mapToLong(itemCount -> itemCount.item.length()).sum();
        } else {
            sketch.update(item, times);
            characters += isNew ? item.length() : 0;
        }
    }

    /** The median is that of the table's first slots, and which items lie there depends on a history that is not saved. */
    private void layOutAfresh() {
        List<ItemCount> counts = counts();
        inheritedError = error();
        sketch = new ItemsSketch<>(slots);
        counts.forEach(itemCount -> sketch.update(itemCount.item, itemCount.count));
    }

    @Override
    public void save(StateWriter out) {
        List<ItemCount> counts = counts();
        out.writeLong(error());
        out.writeInt(counts.size());
        for (ItemCount itemCount : counts) {
            out.writeString(itemCount.item);
            out.writeLong(itemCount.count);
        }
    }

    @Override
    public void restore(StateReader in) {
        inheritedError = in.readLong();
        for (int left = in.readInt(); left > 0; left--) {
            count(in.readString(), in.readLong());
        }
    }

    @Override
    public long footprint() {
        return OWN_BYTES + (long) sketch.getNumActiveItems() * COUNTER_BYTES + characters;
    }
}
