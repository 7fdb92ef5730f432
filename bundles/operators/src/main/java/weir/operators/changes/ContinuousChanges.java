package weir.operators.changes;

import java.util.List;
import weir.api.algebra.RelationChanges;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.operators.relational.IncrementalComputation;
import weir.support.rows.BoxedRow;
import weir.support.rows.CompositeState;
import weir.support.rows.OutputBuffer;
import weir.support.rows.RowMultiset;

/** The changes of each instant or revision. Rows of further inputs only make an instant. */
final class ContinuousChanges implements weir.operators.relational.RowByRowComputation, CompositeState {
    private final RelationChanges.Give give;
    private final List<Type> types;
    private final int[] columns;
    private final int compared;
    private final RowMultiset standing;
    private NetChanges netChanges;

    ContinuousChanges(RelationChanges changes) {
        give = changes.give();
        Schema given = changes.columns().plus(changes.carried());
        types = given.types();
        compared = changes.columns().size();
        columns = changes.input().schema().indexesOf(given.names());
        standing = new RowMultiset(types);
        netChanges = new NetChanges(types, compared);
    }

    @Override
    public void change(int input, Batch prepared, int from, int to, OutputBuffer out) {
        if (input != 0) {
            return;
        }
        List<Column> compared = prepared.columns(columns);
        for (int index = from; index < to; index++) {
            BoxedRow row = BoxedRow.of(compared, index);
            if (give != RelationChanges.Give.RSTREAM) {
                netChanges.add(row, prepared.isRetraction(index));
            } else if (!prepared.isRetraction(index)) {
                standing.add(row);
            } else if (!standing.remove(row)) {
                throw IncrementalComputation.neverInserted();
            }
        }
    }

    @Override
    public void settle(OutputBuffer out) {
        netChanges.give(give, standing.rows(), out);
        netChanges = new NetChanges(types, compared);
    }

    @Override
    public List<RowMultiset> parts() {
        return List.of(standing);
    }
}
