package weir.operators.changes;

import java.util.Collection;
import java.util.List;
import weir.api.algebra.Changes;
import weir.api.data.Type;
import weir.api.held.Bag;
import weir.api.held.Outbox;
import weir.api.held.Row;

/** The net of some insertions and retractions: a row that comes and goes again is neither added nor removed. */
final class Difference {
    private static final Row INSERT = Row.ofValues("insert");
    private static final Row RETRACT = Row.ofValues("retract");

    private final Bag added;
    private final Bag removed;

    /** @param compared how many of the first columns tell whether rows are equal */
    Difference(List<Type> types, int compared) {
        added = new Bag(types, compared);
        removed = new Bag(types, compared);
    }

    void add(Row row, boolean retraction) {
        if (!(retraction ? added : removed).remove(row)) {
            (retraction ? removed : added).add(row);
        }
    }

    /** @param standing all the rows that stand after it */
    void give(Changes.Give give, Collection<Row> standing, Outbox out) {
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
