package weir.functions.aggregate;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** STRING_AGG: it keeps every text, and joins them in the order of their event times. */
final class StringAggAccumulator implements Accumulator {
    /** An item, a reference to it and a string's headers. The characters are counted apart. */
    private static final int ITEM_BYTES = 68;

    /** A list and a reference to it. */
    private static final int GROUP_BYTES = 32;

    private record TimedText(long time, String text) {}

    private final String separator;
    private final List<List<TimedText>> items = new ArrayList<>();
    private long itemBytes;

    StringAggAccumulator(String separator) {
        this.separator = separator;
    }

    @Override
    public void reserve(int groups) {
        while (items.size() < groups) {
            items.add(new ArrayList<>());
        }
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        var texts = (StringColumn) arguments.column(0);
        for (int row = 0; row < groups.length; row++) {
            String text = texts.get(row);
            if (text != null) {
                append(groups[row], new TimedText(arguments.times()[row], text));
            }
        }
    }

    @Override
    public void merge(int group, Accumulator source, int sourceGroup) {
        List<TimedText> more = ((StringAggAccumulator) source).items.get(sourceGroup);
        for (int index = 0, count = more.size(); index < count; index++) {
            append(group, more.get(index));
        }
    }

    private void append(int group, TimedText item) {
        items.get(group).add(item);
        itemBytes += bytes(item);
    }

    /** With its separator, so that the limit on state bounds the result too. */
    private long bytes(TimedText item) {
        return (long) ITEM_BYTES + item.text().length() + separator.length();
    }

    @Override
    public void clear(int group) {
        for (TimedText item : items.set(group, new ArrayList<>())) {
            itemBytes -= bytes(item);
        }
    }

    @Override
    public Column results(int[] groups) {
        var results = new ColumnBuilder(Type.STRING, groups.length);
        for (int group : groups) {
            List<TimedText> listed = items.get(group);
            listed.sort(Comparator.comparingLong(TimedText::time));
            results.addString(
                    listed.isEmpty()
                            ? null
                            : listed.stream().map(TimedText::text).collect(joining(separator)));
        }
        return results.build();
    }

    @Override
    public void save(StateWriter out) {
        out.writeInt(items.size());
        for (List<TimedText> listed : items) {
            out.writeInt(listed.size());
            for (TimedText item : listed) {
                out.writeLong(item.time());
                out.writeString(item.text());
            }
        }
    }

    @Override
    public void restore(StateReader in) {
        reserve(in.readInt());
        for (int group = 0; group < items.size(); group++) {
            for (int left = in.readInt(); left > 0; left--) {
                append(group, new TimedText(in.readLong(), in.readString()));
            }
        }
    }

    @Override
    public long footprint() {
        return itemBytes + (long) items.size() * GROUP_BYTES;
    }
}
