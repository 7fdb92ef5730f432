package weir.engine.runtime.history.block;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.api.data.StringColumn;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** The texts of one column, numbered as they first come. Each block holds those that are new in it. One is either written with or read with. */
final class TextDictionary {
    private static final int NULL = 0;
    private static final int BYTES_PER_TEXT = 100;

    private final Map<String, Integer> codes = new HashMap<>();
    private @Nullable String[] texts = new String[16];
    private int size = NULL + 1;
    private int stored = size;
    private int last;
    private boolean inOrder;
    private long footprint;

    /** The dictionary of the last coded column, and the codes that its entries have here, or 0. */
    private @Nullable String[] foreign = {};

    private int[] translated = {};

    /** How many texts it has. */
    int size() {
        return size - 1;
    }

    long footprint() {
        return footprint;
    }

    /** Puts the codes of a column's rows into an array, from a place on. */
    void encode(StringColumn column, long[] into, int start) {
        int[] given = column.codes();
        if (given == null) {
            for (int row = 0; row < column.size(); row++) {
                into[start + row] = codeOf(column.get(row));
            }
            return;
        }
        if (column.entries() != foreign) {
            foreign = column.entries();
            translated = new int[foreign.length];
        }
        for (int row = 0; row < given.length; row++) {
            if (translated[given[row]] == NULL) {
                translated[given[row]] = codeOf(foreign[given[row]]);
            }
            into[start + row] = translated[given[row]];
        }
    }

    /** Devices tend to report in the same order each time, which saves the look-up. */
    private int codeOf(@Nullable String text) {
        if (text == null) {
            return NULL;
        }
        if (inOrder && last + 1 < size && text.equals(texts[last + 1])) {
            return ++last;
        }
        Integer known = codes.get(text);
        int code = known == null ? size : known;
        inOrder = code == last + 1;
        last = code;
        if (known == null) {
            codes.put(text, size);
            add(text);
        }
        return last;
    }

    private void add(String text) {
        if (size == texts.length) {
            texts = Arrays.copyOf(texts, 2 * size);
        }
        texts[size++] = text;
        footprint += BYTES_PER_TEXT + text.length();
    }

    /** Each is written as the length of the start that it shares with the one before, and the rest. */
    void writeAdditions(StateWriter out) {
        var shared = new long[size - stored];
        var lengths = new long[shared.length];
        var rests = new ByteArrayOutputStream();
        byte[] before = {};
        for (int index = 0; index < shared.length; index++) {
            byte[] bytes = requireNonNull(texts[stored++]).getBytes(StandardCharsets.UTF_8);
            int common = Math.max(0, Arrays.mismatch(before, bytes));
            shared[index] = common;
            lengths[index] = bytes.length;
            rests.write(bytes, common, bytes.length - common);
            before = bytes;
        }
        out.writeInt(shared.length);
        NumberCompression.writeLongs(out, shared);
        NumberCompression.writeLongs(out, lengths);
        ByteCompression.writeText(out, rests.toByteArray());
    }

    void readAdditions(StateReader in) {
        int count = in.readInt();
        long[] shared = NumberCompression.readLongs(in, count);
        long[] lengths = NumberCompression.readLongs(in, count);
        ByteBuffer rests = ByteBuffer.wrap(ByteCompression.readText(in));
        byte[] bytes = {};
        for (int index = 0; index < count; index++) {
            bytes = Arrays.copyOf(bytes, (int) lengths[index]);
            rests.get(bytes, (int) shared[index], bytes.length - (int) shared[index]);
            add(new String(bytes, StandardCharsets.UTF_8));
        }
    }

    StringColumn decode(long[] numbers) {
        var rows = new int[numbers.length];
        for (int row = 0; row < rows.length; row++) {
            rows[row] = (int) numbers[row];
        }
        return StringColumn.coded(texts, rows);
    }
}
