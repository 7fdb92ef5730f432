package weir.operators.changes;

import java.util.Collection;
import java.util.List;
import weir.api.algebra.RelationChanges;
import weir.api.data.Type;
import weir.support.rows.BoxedRow;
import weir.support.rows.OutputBuffer;
import weir.support.rows.RowMultiset;

/** The net of some insertions and retractions: a row that comes and goes again is neither added nor removed. */
final class NetChanges {
    private static final BoxedRow INSERT = BoxedRow.ofValues("insert");
    private static final BoxedRow RETRACT = BoxedRow.ofValues("retract");

    private final RowMultiset added;
    private final RowMultiset removed;

    /** @param compared how many of the first columns tell whether rows are equal */
    NetChanges(List<Type> types, int compared) {
        added = new RowMultiset(types, compared);
        removed = new RowMultiset(types, compared);
    }

    void add(BoxedRow row, boolean retraction) {
        if (!(retraction ? added : removed).remove(row)) {
            (retraction ? removed : added).add(row);
        }
    }

    /** @param standing all the rows that stand after it */
    void give(RelationChanges.Give give, Collection<BoxedRow> standing, OutputBuffer out) {
        switch (give) {
            case ISTREAM -> added.rows().forEach(out::insert);
            case DSTREAM -> removed.rows().forEach(out::insert);
            case RSTREAM -> standing.forEach(out::insert);
            case SIGNED -> {
                removed.rows().forEach(out::retract);
                added.rows().forEach(out::insert);
            }
            case OP -> {
                removed.rows().forEach(row -> out.insert(RETRACT.plus(row)));
                added.rows().forEach(row -> out.insert(INSERT.plus(row)));
            }
        }
    }
}
