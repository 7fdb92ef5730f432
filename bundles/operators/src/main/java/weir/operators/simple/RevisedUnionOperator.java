package weir.operators.simple;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.plan.Plan;
import weir.support.keys.RowSorter;
import weir.support.rows.CompositeState;
import weir.support.rows.MomentQueue;

/** Passes on the revisions of early results at their own moments. Within one moment, the inputs take their turns. */
final class RevisedUnionOperator implements Operator, CompositeState {
    private final List<Type> types;
    private final List<int[]> columns;
    private final List<MomentQueue> arrived;

    RevisedUnionOperator(Plan step) {
        types = step.schema().types();
        columns = step.inputs().stream()
                .map(input -> input.schema().indexesOf(step.schema().names()))
                .toList();
        arrived = step.inputs().stream().map(input -> new MomentQueue(types)).toList();
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        arrived.get(input).add(rows.with(rows.columns(columns.get(input))));
    }

    @Override
    public void lose(int input, Losses losses, Output out) {
        out.lose(losses);
    }

    @Override
    public long advance(long watermark, Output out) {
        var batches = new ArrayList<Batch>();
        arrived.forEach(queue -> batches.addAll(queue.takeAll()));
        if (!batches.isEmpty()) {
            Batch all = MomentQueue.concat(types, batches);
            var moments = new long[all.size()];
            Arrays.setAll(moments, all::moment);
            out.emit(all.take(RowSorter.byTime(moments)));
        }
        return watermark;
    }

    @Override
    public int stateVersion() {
        return 2;
    }

    @Override
    public List<MomentQueue> parts() {
        return arrived;
    }
}
