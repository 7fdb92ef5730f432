package weir.operators.relational;

import java.util.List;
import weir.api.data.Batch;
import weir.api.operator.Output;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.support.rows.BoxedRow;
import weir.support.rows.LatestEventTime;

/** Gathers all of a finite input. It holds back the watermark, since rows of the result may keep their own times. */
final class WholeInputOperator extends RelationalOperator {
    private final WholeWindowComputation computation;
    private final LatestEventTime latest = new LatestEventTime();

    WholeInputOperator(RelationalOperatorFactory factory, WholeWindowComputation computation) {
        super(factory);
        this.computation = computation;
    }

    @Override
    void take(int input, Batch rows) {
        latest.see(rows);
        computation.add(input, rows);
    }

    @Override
    public long advance(long watermark, Output out) {
        if (watermark == EventTime.END) {
            computation.finish(new WindowBounds(latest.ofResult(), BoxedRow.EMPTY), out);
        }
        return watermark == EventTime.END ? watermark : EventTime.BEGINNING;
    }

    @Override
    public List<Stateful> parts() {
        return List.of(computation, latest);
    }
}
