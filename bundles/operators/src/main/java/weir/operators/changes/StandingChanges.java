package weir.operators.changes;

import java.util.List;
import weir.api.algebra.Changes;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.held.Bag;
import weir.api.held.Outbox;
import weir.api.held.Parts;
import weir.api.held.Row;
import weir.operators.extent.Standing;

/** The changes of each instant or revision. Rows of further inputs only make an instant. */
final class StandingChanges implements Standing, Parts {
    private final Changes.Give give;
    private final List<Type> types;
    private final int[] columns;
    private final int compared;
    private final Bag standing;
    private Difference difference;

    StandingChanges(Changes changes) {
        give = changes.give();
        Schema given = changes.columns().plus(changes.carried());
        types = given.types();
        compared = changes.columns().size();
        columns = changes.input().schema().indexesOf(given.names());
        standing = new Bag(types);
        difference = new Difference(types, compared);
    }

    @Override
    public void change(int input, Batch prepared, int from, int to, Outbox out) {
        if (input != 0) {
            return;
        }
        List<Column> compared = prepared.columns(columns);
        for (int index = from; index < to; index++) {
            Row row = Row.of(compared, index);
            if (give != Changes.Give.RSTREAM) {
                difference.add(row, prepared.isRetraction(index));
            } else if (!prepared.isRetraction(index)) {
                standing.add(row);
            } else if (!standing.remove(row)) {
                throw Standing.neverInserted();
            }
        }
    }

    @Override
    public void settle(Outbox out) {
        difference.give(give, standing.rows(), out);
        difference = new Difference(types, compared);
    }

    @Override
    public List<Bag> parts() {
        return List.of(standing);
    }
}
