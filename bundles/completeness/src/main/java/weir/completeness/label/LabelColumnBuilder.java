package weir.completeness.label;

import java.util.List;
import weir.api.data.ColumnBuilder;
import weir.api.state.Stateful;
import weir.completeness.evaluation.ScopeCoverage;
import weir.support.rows.CompositeState;

/** Turns the verdict on each row, in turn, into the columns that are added to it. */
@FunctionalInterface
interface LabelColumnBuilder extends CompositeState {
    void add(ScopeCoverage coverage, ColumnBuilder[] columns);

    @Override
    default List<? extends Stateful> parts() {
        return List.of();
    }
}
