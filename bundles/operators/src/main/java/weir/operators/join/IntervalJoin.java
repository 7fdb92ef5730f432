package weir.operators.join;

import static weir.operators.join.pairs.CompiledJoinCondition.LEFT;
import static weir.operators.join.pairs.CompiledJoinCondition.RIGHT;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Join;
import weir.api.algebra.JoinInterval;
import weir.api.data.Batch;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.function.Evaluator;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.Output;
import weir.api.state.StateReader;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.operators.join.pairs.CompiledJoinCondition;
import weir.operators.join.pairs.JoinPairBuffer;
import weir.operators.relational.WindowBounds;
import weir.operators.state.SpillConstants;
import weir.support.rows.CompositeState;
import weir.support.rows.EventTimeQueue;
import weir.support.rows.LatestEventTime;
import weir.support.rows.RowBuffer;
import weir.support.slots.SlottedRowStore;

/**
 * A symmetric hash join of two streams whose matches lie close in time. It takes the rows of each instant once the watermark has
 * passed it, the left's first, and forgets a row at its deadline. One that is kept unmatched is given then. A row meets only those within
 * its interval: the earlier ones are gone, and a key's rows are in order of time.
 */
final class IntervalJoin implements Operator, CompositeState {
    private static final int PREFETCHED_ROWS = 128;

    private final CompiledJoinCondition condition;
    private final IntervalJoinSide left;
    private final IntervalJoinSide right;
    private final IntervalJoinState held;

    private static final class IntervalJoinSide {
        final int number;
        final JoinInterval.Limit limit;
        final List<Evaluator> deadlines;
        final EventTimeQueue waiting;

        /** Whether a row can match one of the other side that is taken after it. */
        final boolean matchesLater;

        IntervalJoinSide(int number, JoinInterval.Limit limit, Schema schema, OperatorContext context) {
            this.number = number;
            this.limit = limit;
            deadlines = context.compile(
                    limit.deadlines().stream().map(JoinInterval.Deadline::time).toList(), schema);
            waiting = new EventTimeQueue(schema.types());
            matchesLater = limit.after() > 0 || (limit.after() == 0 && number == LEFT);
        }

        /** The latest event time of a match for a row of some time, whatever its values. */
        long latestMatch(long time) {
            return limit.after() == EventTime.END ? EventTime.END : EventTime.plus(time, limit.after());
        }

        /** The same for each of some rows, with their values. */
        long[] latestMatches(Batch rows) {
            var latest = new long[rows.size()];
            for (int row = 0; row < latest.length; row++) {
                latest[row] = latestMatch(rows.times()[row]);
            }
            for (int index = 0; !rows.isEmpty() && index < deadlines.size(); index++) {
                var times = (LongColumn) deadlines.get(index).evaluate(rows);
                long plus = limit.deadlines().get(index).plus();
                for (int row = 0; row < latest.length; row++) {
                    long own = times.isNull(row) ? EventTime.BEGINNING : EventTime.plus(times.get(row), plus);
                    latest[row] = Math.min(latest[row], Math.min(own, EventTime.LIMIT));
                }
            }
            return latest;
        }
    }

    /** Rows of one side in order of time, with all that is computed for them at once. */
    private final class DueRows {
        final int side;
        final long[] times;
        final Batch keys;
        final boolean @Nullable [] nullKeys;
        final long[] latestMatches;
        final SlottedRowStore rows;
        final boolean meetsOthers;
        final boolean isHeld;
        int next;

        DueRows(IntervalJoinSide own, Batch batch, long[] latestMatches) {
            side = own.number;
            times = batch.times();
            keys = batch.with(batch.isEmpty() ? List.of() : condition.keysOf(side, batch));
            nullKeys = condition.unmatchable(keys.columns());
            this.latestMatches = latestMatches;
            var deadlines = new long[times.length];
            for (int row = 0; row < deadlines.length; row++) {
                deadlines[row] = Math.max(times[row], latestMatches[row]);
            }
            rows = held.arriving(side, batch, deadlines);
            meetsOthers = (side == LEFT ? right : left).matchesLater;
            isHeld = own.matchesLater || condition.keeps(side);
        }

        long time() {
            return next < times.length ? times[next] : EventTime.END;
        }

        void joinNext(JoinPairBuffer pairs) {
            int row = next++;
            if (row % PREFETCHED_ROWS == 0) {
                held.prefetch(side, row, Math.min(times.length, row + PREFETCHED_ROWS));
            }
            int slot = held.put(side, rows, row);
            if (meetsOthers && (nullKeys == null || !nullKeys[row])) {
                held.pair(side, row, slot, times[row], latestMatches[row], pairs);
            }
            if (isHeld) {
                held.hold(side, row, slot);
            } else {
                held.rows[side].discard(slot);
            }
        }
    }

    IntervalJoin(Join join, JoinInterval interval, CompiledJoinCondition condition, OperatorContext context) {
        this.condition = condition;
        left = new IntervalJoinSide(LEFT, interval.left(), join.left().schema(), context);
        right = new IntervalJoinSide(RIGHT, interval.right(), join.right().schema(), context);
        held = new IntervalJoinState(condition, context);
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        (input == LEFT ? left : right).waiting.add(rows);
    }

    @Override
    public void lose(int input, Losses losses, Output out) {
        out.lose(losses);
    }

    @Override
    public long advance(long watermark, Output out) {
        if (Math.min(held.firstDeadline(), Math.min(left.waiting.firstTime(), right.waiting.firstTime()))
                >= watermark) {
            return watermark;
        }
        DueRows lefts = due(left, watermark);
        DueRows rights = due(right, watermark);
        int count = lefts.times.length + rights.times.length;
        var pairs = new JoinPairBuffer(
                condition, held.rows, WindowBounds.NONE, JoinPairBuffer.Unmatched.FINAL, 2L * count, out);
        held.fetch(List.of(lefts.keys, rights.keys));
        for (int taken = 0; taken < count; taken++) {
            DueRows first = lefts.time() <= rights.time() ? lefts : rights;
            held.expireBefore(first.time(), pairs);
            first.joinNext(pairs);
        }
        if (watermark == EventTime.END) {
            held.finish(pairs);
        } else {
            held.expireBefore(watermark, pairs);
            held.flush(pairs);
        }
        return watermark;
    }

    private DueRows due(IntervalJoinSide side, long watermark) {
        Batch rows = side.waiting.takeBefore(watermark);
        return new DueRows(side, rows, side.latestMatches(rows));
    }

    @Override
    public long heldRows() {
        return left.waiting.size() + right.waiting.size() + held.size();
    }

    @Override
    public int stateVersion() {
        return SpillConstants.STATE_VERSION;
    }

    @Override
    public void restore(StateReader in) {
        if (in.version() < SpillConstants.STATE_VERSION) {
            restoreStanding(in);
        } else {
            CompositeState.super.restore(in);
        }
    }

    /** Version 1 is that of an inner {@link ContinuousJoin} run by instant. It has no event times, but none is after its last instant. */
    private void restoreStanding(StateReader in) {
        new RowBuffer(List.of()).restore(in);
        Batch leftRows =
                ContinuousJoin.SavedJoinSide.read(in, condition.types(LEFT)).rows();
        Batch rightRows =
                ContinuousJoin.SavedJoinSide.read(in, condition.types(RIGHT)).rows();
        var horizon = new LatestEventTime();
        var lastInstant = new LatestEventTime();
        CompositeState.of(List.of(left.waiting, right.waiting, horizon, lastInstant))
                .restore(in);
        DueRows lefts = standing(left, leftRows, lastInstant.get());
        DueRows rights = standing(right, rightRows, lastInstant.get());
        held.fetch(List.of(lefts.keys, rights.keys));
        for (DueRows side : List.of(lefts, rights)) {
            for (int row = 0; row < side.times.length; row++) {
                int slot = held.put(side.side, side.rows, row);
                held.rows[side.side].matches()[slot] = 1;
                held.hold(side.side, row, slot);
            }
        }
    }

    /** Each row is taken to be early enough for any match, and waits as long as one of the last instant would. */
    private DueRows standing(IntervalJoinSide side, Batch rows, long lastInstant) {
        var latest = new long[rows.size()];
        Arrays.fill(latest, side.latestMatch(lastInstant));
        return new DueRows(side, Batch.at(EventTime.BEGINNING, rows.columns(), rows.size()), latest);
    }

    @Override
    public List<Stateful> parts() {
        return List.of(left.waiting, right.waiting, held);
    }
}
