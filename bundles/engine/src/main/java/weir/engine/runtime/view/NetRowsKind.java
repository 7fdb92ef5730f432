package weir.engine.runtime.view;

import java.util.List;
import weir.api.algebra.RelationChanges;
import weir.api.data.Batch;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.property.StepPropertyDeclarer;
import weir.api.property.TemporalForm;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.planner.view.MaterializedViewBinder;
import weir.support.rows.LatestEventTime;

/** Applies the changes of a finite input, and gives the rows that stand at its end. */
final class NetRowsKind implements OperatorKind {
    private static final int PAGE_BYTES = 256 << 10;

    @Override
    public Description describe() {
        return Description.of(MaterializedViewBinder.NET, "The rows that stand after all changes.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return new NetRows(new RowIndex(
                types -> context.keyedState("rows", types), new ColumnVersions(step.schema()), List.of(), false));
    }

    @Override
    public void declare(Plan step, StepPropertyDeclarer properties) {
        properties.retracts(false).form(TemporalForm.STREAM).sortsByTime().holdsRowsBack();
    }

    @Override
    public String explain(Plan step) {
        return "";
    }

    private static final class NetRows implements Operator {
        private final RowIndex standing;
        private final LatestEventTime latest = new LatestEventTime();

        NetRows(RowIndex standing) {
            this.standing = standing;
        }

        @Override
        public void accept(int input, Batch rows, Output out) {
            latest.see(rows);
            standing.apply(RelationChanges.signed(rows));
        }

        @Override
        public long advance(long watermark, Output out) {
            if (watermark != EventTime.END) {
                return latest.holdBack(watermark);
            }
            standing.state()
                    .scan(RowIndex.NAMESPACE, List.of(), PAGE_BYTES)
                    .forEachRemaining(page -> out.emit(standing.rowsOf(page, latest.ofResult())));
            standing.state().clear(RowIndex.NAMESPACE);
            return watermark;
        }

        @Override
        public void save(StateWriter out) {
            latest.save(out);
        }

        @Override
        public void restore(StateReader in) {
            latest.restore(in);
        }

        @Override
        public long footprint() {
            return 0;
        }
    }
}
