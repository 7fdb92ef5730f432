package weir.operators.aggregate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.stream.IntStream;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.support.keys.KeyIndex;
import weir.support.keys.RowSorter;

/** Puts the groups of each instant in the order of their keys. It ranks all keys once it has spent as much on comparing them. */
final class KeyOrder {
    private final KeyIndex index;
    private int[] ranks = {};
    private long compared;

    KeyOrder(KeyIndex index) {
        this.index = index;
    }

    /** The places of the groups, sorted. The instants are in order, and no group comes twice in one. */
    int[] of(int[] groups, int[] instants) {
        var order = new int[groups.length];
        boolean shareInstants = false;
        for (int place = 1; place < order.length; place++) {
            order[place] = place;
            shareInstants |= instants[place] == instants[place - 1];
        }
        if (!shareInstants) {
            return order;
        }
        if (ranks.length < index.size()) {
            compared += groups.length;
            if (compared < index.size()) {
                return byKeys(groups, instants);
            }
            rankAll();
        }
        var ranked = new long[groups.length];
        for (int place = 0; place < groups.length; place++) {
            ranked[place] = ((long) ranks[groups[place]] << Integer.SIZE) | place;
        }
        for (int from = 0, to = 1; to <= groups.length; to++) {
            if (to == groups.length || instants[to] != instants[from]) {
                Arrays.sort(ranked, from, to);
                from = to;
            }
        }
        for (int place = 0; place < groups.length; place++) {
            order[place] = (int) ranked[place];
        }
        return order;
    }

    long footprint() {
        return (long) ranks.length * Integer.BYTES;
    }

    private void rankAll() {
        int[] order = RowSorter.byColumns(index.keys(), index.size());
        ranks = new int[order.length];
        for (int rank = 0; rank < order.length; rank++) {
            ranks[order[rank]] = rank;
        }
        compared = 0;
    }

    private int[] byKeys(int[] groups, int[] instants) {
        var columns = new ArrayList<Column>();
        columns.add(new LongColumn(
                Type.BIGINT, IntStream.of(instants).asLongStream().toArray(), null));
        columns.addAll(index.keys(groups));
        return RowSorter.byColumns(columns, groups.length);
    }
}
