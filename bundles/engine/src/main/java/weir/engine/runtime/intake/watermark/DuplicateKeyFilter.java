package weir.engine.runtime.intake.watermark;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plugin.Options;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.planner.endpoint.IntakeOptions;
import weir.engine.planner.endpoint.SourceDefinition;
import weir.support.keys.KeyIndex;

/** Remembers the times at which each key was accepted, for as long as a row could still repeat it. */
public final class DuplicateKeyFilter {
    private static final int NONE = -1;
    private static final int LEAST_SWEPT = 4096;

    private final List<String> names;
    private final List<Type> types;
    private final int[] indexes;
    private final long within;
    private KeyIndex keys;

    /** For each key, its newest entry plus one. Each entry leads to the one before it. */
    private int[] newest = {};

    private int[] earlier = new int[8];
    private long[] times = new long[8];
    private int entries;
    private int sweepAt = LEAST_SWEPT;

    DuplicateKeyFilter(Schema schema, List<String> names, long within) {
        this.names = names;
        this.types = schema.select(names).types();
        this.indexes = schema.indexesOf(names);
        this.within = within;
        keys = new KeyIndex(types);
    }

    /** That of a stream's option {@code unique}, or null if it has none. */
    public static @Nullable DuplicateKeyFilter of(Scan scan) {
        Options options = SourceDefinition.of(scan).options();
        long within = options.has(IntakeOptions.UNIQUE_WITHIN)
                ? options.duration(IntakeOptions.UNIQUE_WITHIN).length()
                : Objects.requireNonNullElse(scan.slack(), 0L);
        return options.has(IntakeOptions.UNIQUE)
                ? new DuplicateKeyFilter(scan.schema(), IntakeOptions.uniqueColumns(options, scan.schema()), within)
                : null;
    }

    /** Why it has taken a row out. */
    public String reason() {
        return "it repeats an earlier row's " + String.join(", ", names);
    }

    /** Each row's key, for {@link #admit}. A key with a NULL in it is like no other. */
    public int[] keysOf(Batch rows, long watermark) {
        if (entries + keys.size() > sweepAt) {
            forgetBefore(EventTime.plus(watermark, -within));
        }
        int[] ids = keys.add(rows.columns(indexes), rows.size());
        if (keys.size() > newest.length) {
            newest = Arrays.copyOf(newest, 2 * keys.size());
        }
        for (int index : indexes) {
            boolean[] nulls = rows.column(index).nulls();
            for (int row = 0; nulls != null && row < ids.length; row++) {
                ids[row] = nulls[row] ? NONE : ids[row];
            }
        }
        return ids;
    }

    /** Remembers a row, unless it is a repeat. */
    public boolean admit(int key, long time, long watermark) {
        if (key == NONE) {
            return true;
        }
        for (int entry = newest[key] - 1, later = NONE; entry != NONE; entry = earlier[entry]) {
            if (Math.abs(times[entry] - time) <= within) {
                return false;
            }
            if (later != NONE && times[entry] + within < watermark) {
                earlier[later] = earlier[entry];
            } else {
                later = entry;
            }
        }
        add(key, time);
        return true;
    }

    public long footprint() {
        return keys.footprint() + (long) times.length * (Long.BYTES + Integer.BYTES);
    }

    public void save(StateWriter out) {
        out.writeColumns(keys.keys());
        out.writeInts(Arrays.copyOf(newest, keys.size()));
        out.writeInts(Arrays.copyOf(earlier, entries));
        out.writeLongs(Arrays.copyOf(times, entries));
    }

    public void restore(StateReader in) {
        List<Column> known = in.readColumns();
        newest = in.readInts();
        keys.add(known, newest.length);
        int[] links = in.readInts();
        entries = links.length;
        earlier = Arrays.copyOf(links, entries + 1);
        times = Arrays.copyOf(in.readLongs(), entries + 1);
    }

    private void add(int key, long time) {
        if (entries == times.length) {
            times = Arrays.copyOf(times, 2 * entries);
            earlier = Arrays.copyOf(earlier, 2 * entries);
        }
        times[entries] = time;
        earlier[entries] = newest[key] - 1;
        newest[key] = ++entries;
    }

    private void forgetBefore(long oldest) {
        int[] oldNewest = newest;
        int[] oldEarlier = earlier;
        long[] oldTimes = times;
        newest = new int[keys.size()];
        earlier = new int[8];
        times = new long[8];
        entries = 0;
        var kept = new int[keys.size()];
        int count = 0;
        for (int key = 0; key < kept.length; key++) {
            for (int entry = oldNewest[key] - 1; entry != NONE; entry = oldEarlier[entry]) {
                if (oldTimes[entry] >= oldest) {
                    add(count, oldTimes[entry]);
                }
            }
            if (newest[count] != 0) {
                kept[count++] = key;
            }
        }
        List<Column> keptKeys = keys.keys(Arrays.copyOf(kept, count));
        keys = new KeyIndex(types);
        keys.add(keptKeys, count);
        sweepAt = Math.max(LEAST_SWEPT, 2 * (entries + count));
    }
}
