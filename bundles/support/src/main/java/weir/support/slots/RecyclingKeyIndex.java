package weir.support.slots;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.support.keys.KeyIndex;

/** Numbers keys that come and go. A key keeps its number until it is forgotten, and another may then get it. */
public final class RecyclingKeyIndex {
    /** So many keys are kept even if none is in use, since most come again. */
    private static final int LEAST_WORTH_FORGETTING = 1 << 14;

    private final List<Type> types;
    private final SlotAllocator slots = new SlotAllocator();
    private KeyIndex index;
    private int[] slotOfId = {};
    private long forgetAt = LEAST_WORTH_FORGETTING;

    public RecyclingKeyIndex(List<Type> types) {
        this.types = types;
        index = new KeyIndex(types);
    }

    /** Each row's number. */
    public int[] add(List<Column> keys, int rows) {
        int known = index.size();
        int[] ids = index.add(keys, rows);
        if (index.size() > slotOfId.length) {
            slotOfId = Arrays.copyOf(slotOfId, Math.max(index.size(), 2 * slotOfId.length));
        }
        for (int id = known; id < index.size(); id++) {
            slotOfId[id] = slots.allocate();
        }
        for (int row = 0; row < rows; row++) {
            ids[row] = slotOfId[ids[row]];
        }
        return ids;
    }

    /** Every number so far is below this. */
    public int bound() {
        return slots.bound();
    }

    /** Whether so many keys have come since the last {@link #retain} that another takes constant time for each. */
    public boolean isDueToForget() {
        return index.size() > forgetAt;
    }

    /** Forgets each key whose number is not in use. */
    public void retain(IntPredicate inUse) {
        var kept = new IntDeque();
        for (int id = 0; id < index.size(); id++) {
            if (inUse.test(slotOfId[id])) {
                slotOfId[kept.size()] = slotOfId[id];
                kept.add(id);
            } else {
                slots.free(slotOfId[id]);
            }
        }
        if (kept.size() < index.size()) {
            List<Column> keys = index.keys(kept.toArray());
            index = new KeyIndex(types);
            index.add(keys, kept.size());
        }
        forgetAt = Math.max(LEAST_WORTH_FORGETTING, 2L * kept.size());
    }

    /** An estimate of the heap that it holds, in bytes. */
    public long footprint() {
        return index.footprint() + (long) slotOfId.length * Integer.BYTES;
    }
}
