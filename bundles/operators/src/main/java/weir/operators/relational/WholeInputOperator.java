package weir.operators.relational;

import java.util.List;
import weir.api.data.Batch;
import weir.support.rows.LatestEventTime;
import weir.support.rows.BoxedRow;
import weir.api.operator.Output;
import weir.api.state.Stateful;
import weir.api.time.EventTime;

/** Gathers all of a finite input. It holds back the watermark, since rows of the result may keep their own times. */
final class WholeInputOperator extends RelationalOperator {
    private final WindowComputation gathering;
    private final LatestEventTime latest = new LatestEventTime();

    WholeInputOperator(RelationalOperatorFactory hosting, WindowComputation gathering) {
        super(hosting);
        this.gathering = gathering;
    }

    @Override
    void take(int input, Batch rows) {
        latest.see(rows);
        gathering.add(input, rows);
    }

    @Override
    public long advance(long watermark, Output out) {
        if (watermark == EventTime.END) {
            gathering.finish(new WindowBounds(latest.ofResult(), BoxedRow.EMPTY), out);
        }
        return watermark == EventTime.END ? watermark : EventTime.BEGINNING;
    }

    @Override
    public List<Stateful> parts() {
        return List.of(gathering, latest);
    }
}
