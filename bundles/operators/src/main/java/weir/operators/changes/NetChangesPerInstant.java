package weir.operators.changes;

import static weir.support.slots.SlottedRowStore.NONE;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weir.api.algebra.RelationChanges;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.StringColumn;
import weir.operators.relational.ChangesByInstant;
import weir.support.slots.RowSlotHashIndex;
import weir.support.slots.SlottedRowStore;

/** The net of each instant's insertions and retractions: a row that comes and goes again is neither added nor removed. */
final class NetChangesPerInstant {
    /** In place of the number of compared columns: no row cancels another. */
    static final int ALREADY_NET = -1;

    /** Among so few rows, comparing each with each is faster than hashing them. */
    private static final int FEW_ROWS = 12;

    private static final String[] OPS = {"insert", "retract"};

    private final RelationChanges.Give give;
    private final Batch rows;
    private final boolean mayCancel;
    private final SlottedRowStore compared;
    private final RowSlotHashIndex retracted;
    private final boolean[] cancelled;
    private final int[] given;
    private final int[] instants;
    private int count;

    private NetChangesPerInstant(RelationChanges.Give give, Batch rows, int comparedColumns) {
        this.give = give;
        this.rows = rows;
        mayCancel = comparedColumns != ALREADY_NET && rows.retractions() != null;
        compared = mayCancel
                ? SlottedRowStore.of(rows.with(rows.columns().subList(0, comparedColumns)))
                : new SlottedRowStore(List.of());
        retracted = new RowSlotHashIndex(compared);
        cancelled = new boolean[rows.size()];
        given = new int[rows.size()];
        instants = new int[rows.size()];
    }

    /**
     * @param give any but RSTREAM
     * @param rows those of the first input, with the columns that are given
     * @param comparedColumns how many of the first columns tell whether rows are equal
     */
    static Batch of(RelationChanges.Give give, ChangesByInstant changes, Batch rows, int comparedColumns) {
        var net = new NetChangesPerInstant(give, rows, comparedColumns);
        for (int instant = 0; instant < changes.size(); instant++) {
            net.add(instant, changes.start(0, instant), changes.end(0, instant));
        }
        return net.results(changes);
    }

    private void add(int instant, int from, int to) {
        if (mayCancel) {
            if (to - from <= FEW_ROWS) {
                cancelAmongFew(from, to);
            } else {
                cancelAmongMany(from, to);
            }
        }
        if (give != RelationChanges.Give.ISTREAM) {
            keep(instant, from, to, true);
        }
        if (give != RelationChanges.Give.DSTREAM) {
            keep(instant, from, to, false);
        }
    }

    /** Of equal rows, the first insertion cancels the first retraction, and so on. */
    private void cancelAmongFew(int from, int to) {
        for (int row = from; row < to; row++) {
            for (int other = from; !rows.isRetraction(row) && !cancelled[row] && other < to; other++) {
                if (rows.isRetraction(other) && !cancelled[other] && compared.equal(row, compared, other)) {
                    cancelled[row] = true;
                    cancelled[other] = true;
                }
            }
        }
    }

    private void cancelAmongMany(int from, int to) {
        int left = 0;
        for (int row = from; row < to; row++) {
            if (rows.isRetraction(row)) {
                retracted.add(row);
                left++;
            }
        }
        for (int row = from; left > 0 && row < to; row++) {
            int other = rows.isRetraction(row) ? NONE : retracted.removeOldest(compared, row);
            if (other != NONE) {
                cancelled[row] = true;
                cancelled[other] = true;
                left--;
            }
        }
        for (int row = from; left > 0 && row < to; row++) {
            if (rows.isRetraction(row) && !cancelled[row]) {
                retracted.removeOldest(compared, row);
            }
        }
    }

    private void keep(int instant, int from, int to, boolean retraction) {
        for (int row = from; row < to; row++) {
            if (rows.isRetraction(row) == retraction && !cancelled[row]) {
                instants[count] = instant;
                given[count++] = row;
            }
        }
    }

    private Batch results(ChangesByInstant changes) {
        int[] taken = Arrays.copyOf(given, count);
        var columns = new ArrayList<Column>();
        if (give == RelationChanges.Give.OP) {
            var codes = new int[count];
            Arrays.setAll(codes, row -> rows.isRetraction(taken[row]) ? 1 : 0);
            columns.add(StringColumn.coded(OPS, codes));
        }
        rows.columns().forEach(column -> columns.add(column.take(taken)));
        var retractions = new boolean[count];
        for (int row = 0; give == RelationChanges.Give.SIGNED && row < count; row++) {
            retractions[row] = rows.isRetraction(taken[row]);
        }
        return changes.results(columns, Arrays.copyOf(instants, count), retractions);
    }
}
