package weir.operators.simple;

import java.util.List;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.operator.Moments;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.state.StateReader;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.support.rows.CompositeState;
import weir.support.rows.EventTimeQueue;
import weir.support.rows.LatestEventTime;
import weir.support.rows.MomentQueue;
import weir.support.rows.RowBuffer;

/** A row at the watermark goes on at once, since a label that is given early counts on that in a stream that is in order. */
final class TimeSortOperator implements Operator, CompositeState {
    private final List<Type> types;
    private final Moments moments;
    private final EventTimeQueue waiting;
    private final LatestEventTime watermark = new LatestEventTime();

    /** The rows of a run of moments, until its end. */
    private final MomentQueue arrived;

    TimeSortOperator(List<Type> types, Moments moments) {
        this.types = types;
        this.moments = moments;
        waiting = new EventTimeQueue(types);
        arrived = new MomentQueue(types);
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        if (rows.moments() != null) {
            arrived.add(rows);
        } else {
            waiting.add(rows);
            release(out);
        }
    }

    @Override
    public long advance(long reached, Output out) {
        watermark.see(reached);
        if (arrived.isEmpty() && moments.first() == moments.last()) {
            release(out);
        } else {
            releaseByMoments(out);
        }
        return reached;
    }

    private void release(Output out) {
        if (waiting.firstTime() <= watermark.get()) {
            out.emit(waiting.takeBefore(EventTime.plus(watermark.get(), 1)));
        }
    }

    /** Each row goes on at the first moment at which it has come, and the watermark has reached it. */
    private void releaseByMoments(Output out) {
        long end = EventTime.plus(watermark.get(), 1);
        Batch held = waiting.takeBefore(end).withMoments(null);
        Batch all = RowBuffer.byTime(MomentQueue.concat(types, List.of(held, arrived.takeAsOne())));
        var due = new int[EventTime.firstAtOrAfter(all.times(), 0, end)];
        int moment = moments.first();
        for (int row = 0; row < due.length; row++) {
            moment = Math.max(moment, all.moment(row));
            while (moment < moments.last() && moments.watermarkAfter(moment) < all.times()[row]) {
                moment++;
            }
            due[row] = moment;
        }
        waiting.add(all.slice(due.length, all.size()).withMoments(null));
        out.emit(all.slice(0, due.length).withMoments(due));
    }

    @Override
    public long heldRows() {
        return waiting.size();
    }

    @Override
    public List<Stateful> parts() {
        return List.of(waiting, watermark, arrived);
    }

    @Override
    public int stateVersion() {
        return 2;
    }

    /** The first version had no moments. */
    @Override
    public void restore(StateReader in) {
        CompositeState.of(in.version() == 1 ? List.of(waiting, watermark) : parts())
                .restore(in);
    }
}
