package weir.operators.aggregate;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import weir.support.keys.KeyIndex;
import weir.support.keys.RowSorter;
import weir.support.slots.IntDeque;

/** Sorts groups by their keys. It ranks the keys of each batch, until it has spent as much on that as on ranking all keys. */
final class GroupKeySorter {
    private static final int FEW_GROUPS = 24;
    private static final int UNRANKED = -1;

    private final KeyIndex index;
    private int[] ranks = {};

    /** How many keys there were when all were last ranked, unless some have been ranked since. */
    private int ranked;

    private long spent;

    GroupKeySorter(KeyIndex index) {
        this.index = index;
    }

    /** Gets ready to sort any of these groups, which may repeat. */
    void prepare(int[] groups, int[] more) {
        if (ranked == index.size()) {
            return;
        }
        if (ranks.length < index.size()) {
            ranks = new int[Math.max(index.size(), 2 * ranks.length)];
        }
        spent += groups.length + more.length;
        boolean all = spent >= index.size();
        int[] chosen = all ? IntStream.range(0, index.size()).toArray() : distinct(groups, more);
        int[] order = RowSorter.byColumns(index.keys(chosen), chosen.length);
        for (int rank = 0; rank < order.length; rank++) {
            ranks[chosen[order[rank]]] = rank;
        }
        ranked = all ? index.size() : 0;
        spent = all ? 0 : spent;
    }

    void sort(int[] groups, int from, int to) {
        if (to - from > FEW_GROUPS) {
            sortMany(groups, from, to);
            return;
        }
        for (int next = from + 1; next < to; next++) {
            int group = groups[next];
            int place = next;
            for (; place > from && ranks[groups[place - 1]] > ranks[group]; place--) {
                groups[place] = groups[place - 1];
            }
            groups[place] = group;
        }
    }

    long footprint() {
        return (long) ranks.length * Integer.BYTES;
    }

    private void sortMany(int[] groups, int from, int to) {
        var byRank = new long[to - from];
        for (int place = from; place < to; place++) {
            byRank[place - from] = ((long) ranks[groups[place]] << Integer.SIZE) | groups[place];
        }
        Arrays.sort(byRank);
        for (int place = from; place < to; place++) {
            groups[place] = (int) byRank[place - from];
        }
    }

    /** The ranks are about to be set, and serve as marks till then. */
    private int[] distinct(int[] groups, int[] more) {
        var distinct = new IntDeque();
        for (int[] some : List.of(groups, more)) {
            for (int group : some) {
                if (ranks[group] != UNRANKED) {
                    ranks[group] = UNRANKED;
                    distinct.add(group);
                }
            }
        }
        return distinct.toArray();
    }
}
