package weir.formats.value;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.StringColumn;
import weir.formats.chunk.BulkColumnParser;
import weir.formats.chunk.ChunkCellOffsets;
import weir.formats.chunk.StringDictionarySnapshot;
import weir.formats.text.CellBytes;
import weir.formats.text.EightByteWords;
import weir.formats.text.Utf8StringDecoder;

/**
 * Reads a STRING column into a dictionary, so that a text that repeats is decoded once. A dictionary that outgrows its
 * budget is begun anew, or given up if it found few repeats.
 */
final class StringColumnReader implements ColumnReader {
    private static final int NULL_CODE = 0;
    private static final int DAMAGED = -1;
    private static final int FIRST_CAPACITY = 16;
    private static final int SLOTS_PER_ENTRY = 4;
    private static final int ENTRY_OVERHEAD = 128;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /** After so many collisions a text just gets another entry, so that no input can make look-ups slow. */
    private static final int MOST_PROBES = 16;

    private final UnaryOperator<String> unescape;
    private final NullMarkers nulls;
    private final long budget;
    private @Nullable String[] entries = new String[FIRST_CAPACITY];
    private byte[][] keys = new byte[FIRST_CAPACITY][];
    private long[] prints = new long[FIRST_CAPACITY];
    private int[] slots = new int[FIRST_CAPACITY * SLOTS_PER_ENTRY];
    private int entryCount = 1;
    private long footprint;
    private long repeats;
    private boolean coding = true;
    private @Nullable StringDictionarySnapshot snapshot;
    private long generation;
    private long misses;

    private int[] codes = new int[FIRST_CAPACITY];
    private int size;

    /** @param budget the heap that the dictionary may hold, in bytes */
    StringColumnReader(UnaryOperator<String> unescape, NullMarkers nulls, long budget) {
        this.unescape = unescape;
        this.nulls = nulls;
        this.budget = budget;
    }

    @Override
    public @Nullable String add(CellBytes cell) {
        int code = codeOf(cell);
        addCode(code == DAMAGED ? NULL_CODE : code);
        return code == DAMAGED ? Utf8StringDecoder.COMPLAINT : null;
    }

    @Override
    public void addNull() {
        addCode(NULL_CODE);
    }

    @Override
    public Column take() {
        int[] taken = Arrays.copyOf(codes, size);
        size = 0;
        return column(taken);
    }

    /** It looks texts up in a copy of the dictionary, which is renewed once the misses have cost as much as that does. */
    @Override
    public Optional<BulkColumnParser> bulkParser() {
        if (snapshot == null || (coding && misses > entryCount && snapshot.isBehind(entryCount))) {
            snapshot = new StringDictionarySnapshot(keys, coding ? entryCount : 0);
            misses = 0;
        }
        StringDictionarySnapshot known = snapshot;
        long copied = generation;
        return Optional.of((grid, cell) -> {
            int[] found = lookUp(known, grid, cell);
            return () -> complete(found, copied != generation, grid, cell);
        });
    }

    private static int[] lookUp(StringDictionarySnapshot known, ChunkCellOffsets grid, int cell) {
        var found = new int[grid.rows()];
        var view = new CellBytes();
        for (int row = 0; row < found.length; row++) {
            grid.select(row, cell, view);
            found[row] = view.length() == 0 ? NULL_CODE : known.codeOf(view.bytes(), view.from(), view.to());
        }
        return found;
    }

    /** @param outdated whether the codes are those of a dictionary that has been given up since */
    private @Nullable Column complete(int[] found, boolean outdated, ChunkCellOffsets grid, int cell) {
        var view = new CellBytes();
        int hits = 0;
        for (int row = 0; row < found.length; row++) {
            if (outdated || found[row] == StringDictionarySnapshot.UNKNOWN) {
                grid.select(row, cell, view);
                misses++;
                found[row] = codeOf(view);
                if (found[row] == DAMAGED) {
                    return null;
                }
            } else if (found[row] != NULL_CODE) {
                hits++;
            }
        }
        repeats += hits;
        return column(found);
    }

    private int codeOf(CellBytes cell) {
        return cell.kind() == CellBytes.CellKind.NULL || nulls.lists(cell)
                ? NULL_CODE
                : coding ? lookUp(cell) : enter(cell);
    }

    private Column column(int[] taken) {
        Column column = coding
                ? StringColumn.coded(entries, taken)
                : StringColumn.plain(entries).take(taken);
        if (!coding || footprint > budget) {
            coding &= repeats > entryCount;
            entries = new String[Math.max(FIRST_CAPACITY, Integer.highestOneBit(taken.length) * 2)];
            keys = new byte[coding ? entries.length : 0][];
            prints = new long[keys.length];
            slots = new int[keys.length * SLOTS_PER_ENTRY];
            entryCount = 1;
            footprint = 0;
            repeats = 0;
            snapshot = null;
            generation++;
        }
        return column;
    }

    private void addCode(int code) {
        if (size == codes.length) {
            codes = Arrays.copyOf(codes, size * 2);
        }
        codes[size++] = code;
    }

    private int lookUp(CellBytes cell) {
        long print = printOf(cell.bytes(), cell.from(), cell.to());
        int slot = firstSlot(print);
        for (int probe = 0; probe < MOST_PROBES && slots[slot] != NULL_CODE; probe++) {
            int code = slots[slot];
            if (prints[code] == print && (print >= 0 || cell.is(keys[code]))) {
                repeats++;
                return code;
            }
            slot = (slot + 1) & (slots.length - 1);
        }
        return learn(cell, print);
    }

    private int learn(CellBytes cell, long print) {
        int code = enter(cell);
        if (code != DAMAGED) {
            if (code == keys.length) {
                keys = Arrays.copyOf(keys, code * 2);
                prints = Arrays.copyOf(prints, keys.length);
                slots = new int[keys.length * SLOTS_PER_ENTRY];
                for (int known = 1; known < code; known++) {
                    index(known);
                }
            }
            keys[code] = Arrays.copyOfRange(cell.bytes(), cell.from(), cell.to());
            prints[code] = print;
            index(code);
        }
        return code;
    }

    private int enter(CellBytes cell) {
        String text = Utf8StringDecoder.decode(cell.bytes(), cell.from(), cell.to());
        if (text == null) {
            return DAMAGED;
        }
        if (entryCount == entries.length) {
            entries = Arrays.copyOf(entries, entryCount * 2);
        }
        footprint += ENTRY_OVERHEAD + 2L * cell.length();
        entries[entryCount] = unescape.apply(text);
        return entryCount++;
    }

    private void index(int code) {
        int slot = firstSlot(prints[code]);
        for (int probe = 1; probe < MOST_PROBES && slots[slot] != NULL_CODE; probe++) {
            slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = code;
    }

    private int firstSlot(long print) {
        return (int) (mix(mix(print)) >>> Long.numberOfLeadingZeros(slots.length - 1L));
    }

    /** A short text itself, with its length; or a hash of a longer one, which is negative. */
    private static long printOf(byte[] bytes, int from, int to) {
        long hash = 0;
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            hash = mix(hash ^ EightByteWords.at(bytes, at));
        }
        long rest = EightByteWords.part(bytes, at, to - at) | ((long) (to - at) << (Long.SIZE - Byte.SIZE));
        return at == from ? rest : mix(hash ^ rest) | Long.MIN_VALUE;
    }

    private static long mix(long value) {
        long product = value * GOLDEN_RATIO;
        return product ^ (product >>> Integer.SIZE);
    }
}
