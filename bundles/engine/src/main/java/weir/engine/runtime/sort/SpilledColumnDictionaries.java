package weir.engine.runtime.sort;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.StringColumn;

/** The dictionaries that stay in memory while their columns' codes are on disk. Once they fill a budget, no more do. */
final class SpilledColumnDictionaries {
    static final int NOT_KEPT = -1;

    private static final int ENTRY_BYTES = 8;
    private static final int STRING_OVERHEAD_BYTES = 48;

    private final List<@Nullable String[]> kept = new ArrayList<>();
    private final IdentityHashMap<@Nullable String[], DictionaryUsage> usages = new IdentityHashMap<>();
    private long room;

    /** A dictionary's maker may still be filling it, so its entries are counted as codes come to use them. */
    private static final class DictionaryUsage {
        final int number;
        int counted;

        DictionaryUsage(int number) {
            this.number = number;
        }
    }

    SpilledColumnDictionaries(long budget) {
        room = budget;
    }

    /** The number under which a column's dictionary is kept. */
    int keep(StringColumn column) {
        int[] codes = column.codes();
        @Nullable String[] entries = column.entries();
        DictionaryUsage usage = usages.get(entries);
        if (codes == null || (usage == null && room < (long) entries.length * ENTRY_BYTES)) {
            return NOT_KEPT;
        }
        if (usage == null) {
            usage = new DictionaryUsage(kept.size());
            usages.put(entries, usage);
            kept.add(entries);
            room -= STRING_OVERHEAD_BYTES + (long) entries.length * ENTRY_BYTES;
        }
        int highest = 0;
        for (int code : codes) {
            highest = Math.max(highest, code);
        }
        for (; usage.counted <= highest; usage.counted++) {
            String text = entries[usage.counted];
            room -= text == null ? 0 : STRING_OVERHEAD_BYTES + text.length();
        }
        return usage.number;
    }

    @Nullable
    String[] get(int number) {
        return kept.get(number);
    }
}
