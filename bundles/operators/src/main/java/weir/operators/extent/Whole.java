package weir.operators.extent;

import java.util.List;
import weir.api.data.Batch;
import weir.api.held.LatestTime;
import weir.api.held.Row;
import weir.api.operator.Output;
import weir.api.state.Stateful;
import weir.api.time.EventTime;

/** Gathers all of a finite input. It holds back the watermark, since rows of the result may keep their own times. */
final class Whole extends Host {
    private final Gathering gathering;
    private final LatestTime latest = new LatestTime();

    Whole(Hosting hosting, Gathering gathering) {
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
            gathering.finish(new Frame(latest.ofResult(), Row.EMPTY), out);
        }
        return watermark == EventTime.END ? watermark : EventTime.BEGINNING;
    }

    @Override
    public List<Stateful> parts() {
        return List.of(gathering, latest);
    }
}
