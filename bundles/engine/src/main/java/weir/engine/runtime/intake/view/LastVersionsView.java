package weir.engine.runtime.intake.view;

import java.util.ArrayList;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.function.Evaluator;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.support.rows.EventTimeQueue;

/** Holds a keyed stream's rows until the watermark has passed them, so that none can be corrected, and gives the last of each key. */
final class LastVersionsView implements StreamView {
    private final int[] key;
    private final @Nullable Evaluator deleted;
    private final EventTimeQueue waiting;

    LastVersionsView(Scan scan, QueryPlanningEnvironment environment) {
        key = scan.schema().indexesOf(scan.key());
        deleted = LastVersions.deletedOf(scan, environment);
        waiting = new EventTimeQueue(scan.schema().types());
    }

    @Override
    public IntakeBatch apply(IntakeBatch batch) {
        waiting.add(batch.rows());
        Batch rows = waiting.firstTime() < batch.watermark()
                ? LastVersions.rowsOf(waiting.takeBefore(batch.watermark()), key, deleted)
                : IntakeBatch.NO_ROWS;
        var losses = new ArrayList<IntakeBatch.PositionedLoss>();
        for (IntakeBatch.PositionedLoss placed : batch.losses()) {
            long reached = placed.after() == 0 ? EventTime.BEGINNING : batch.marks()[placed.after() - 1];
            losses.add(
                    new IntakeBatch.PositionedLoss(EventTime.firstAtOrAfter(rows.times(), 0, reached), placed.loss()));
        }
        return new IntakeBatch(rows, rows.times(), losses, batch.watermark());
    }

    @Override
    public long heldRows() {
        return waiting.size();
    }

    @Override
    public void save(StateWriter out) {
        waiting.save(out);
    }

    @Override
    public void restore(StateReader in) {
        waiting.restore(in);
    }

    @Override
    public long footprint() {
        return waiting.footprint();
    }
}
