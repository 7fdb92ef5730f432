package weir.operators.join;

import java.util.List;
import java.util.stream.Stream;
import weir.api.algebra.Join;
import weir.api.algebra.JoinInterval;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.support.rows.LatestEventTime;
import weir.support.rows.OutputBuffer;
import weir.support.rows.CompositeState;
import weir.support.rows.RowBuffer;
import weir.support.rows.BoxedRow;
import weir.support.rows.EventTimeQueue;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.Output;
import weir.api.state.StateReader;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.operators.relational.WindowBounds;

/**
 * A symmetric hash join of two streams whose matches lie close in time. It takes the rows of each instant once the watermark has
 * passed it, the left's first, and forgets a row at its deadline. One that is kept unmatched is given then.
 */
final class IntervalJoin implements Operator, CompositeState {
    private final CompiledJoinCondition pairing;
    private final List<Type> pairTypes;
    private final List<Side> sides;

    private final class Side {
        final int number;
        final JoinInterval.Limit limit;
        final List<Evaluator> deadlines;
        final EventTimeQueue waiting;
        final IntervalJoinBuffer held;
        final BoxedRow absent;

        Side(int number, JoinInterval.Limit limit, Schema schema, OperatorContext context) {
            this.number = number;
            this.limit = limit;
            deadlines = context.compile(
                    limit.deadlines().stream().map(JoinInterval.Deadline::time).toList(), schema);
            waiting = new EventTimeQueue(schema.types());
            held = new IntervalJoinBuffer(pairing.keyTypes, schema.types());
            absent = pairing.absent(number, WindowBounds.NONE);
        }

        Side other() {
            return sides.get(CompiledJoinCondition.other(number));
        }

        BoxedRow pair(BoxedRow mine, BoxedRow theirs) {
            return number == CompiledJoinCondition.LEFT ? mine.plus(theirs) : theirs.plus(mine);
        }

        /** The last instant at which a match can come for a row of some time, whatever its values. */
        long latestDeadline(long time) {
            return limit.after() == EventTime.END ? EventTime.END : EventTime.plus(time, limit.longestWait());
        }
    }

    /** The rows of one side that the watermark has passed. */
    private final class Due {
        final Side side;
        final Batch rows;
        final List<Column> keys;
        final List<Column> deadlines;
        int next;

        Due(Side side, long watermark) {
            this.side = side;
            rows = side.waiting.takeBefore(watermark);
            keys = rows.isEmpty() ? List.of() : pairing.keysOf(side.number, rows);
            deadlines = rows.isEmpty() ? List.of() : Evaluator.evaluateAll(side.deadlines, rows);
        }

        boolean hasNext() {
            return next < rows.size();
        }

        long time() {
            return hasNext() ? rows.times()[next] : EventTime.END;
        }

        long deadline() {
            long deadline = side.latestDeadline(time());
            for (int index = 0; index < deadlines.size(); index++) {
                long own = deadlines.get(index).value(next) instanceof Long given
                        ? EventTime.plus(
                                given, side.limit.deadlines().get(index).plus())
                        : time();
                deadline = Math.min(deadline, Math.max(time(), Math.min(own, EventTime.LIMIT)));
            }
            return deadline;
        }
    }

    IntervalJoin(Join join, JoinInterval interval, CompiledJoinCondition pairing, OperatorContext context) {
        this.pairing = pairing;
        pairTypes = join.left().schema().plus(join.right().schema()).types();
        sides = List.of(
                new Side(CompiledJoinCondition.LEFT, interval.left(), join.left().schema(), context),
                new Side(CompiledJoinCondition.RIGHT, interval.right(), join.right().schema(), context));
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        sides.get(input).waiting.add(rows);
    }

    @Override
    public void lose(int input, Losses losses, Output out) {
        out.lose(losses);
    }

    @Override
    public long advance(long watermark, Output out) {
        if (sides.stream()
                .noneMatch(side -> Math.min(side.waiting.firstTime(), side.held.firstDeadline()) < watermark)) {
            return watermark;
        }
        var outbox = new OutputBuffer(pairTypes, out);
        var left = new Due(sides.get(CompiledJoinCondition.LEFT), watermark);
        var right = new Due(sides.get(CompiledJoinCondition.RIGHT), watermark);
        while (left.hasNext() || right.hasNext()) {
            Due first = left.time() <= right.time() ? left : right;
            expireBefore(first.time(), outbox);
            insertNext(first, outbox);
        }
        expireBefore(watermark, outbox);
        outbox.flush();
        return watermark;
    }

    private void insertNext(Due due, OutputBuffer out) {
        Side mine = due.side;
        BoxedRow key = BoxedRow.of(due.keys, due.next);
        BoxedRow row = BoxedRow.of(due.rows.columns(), due.next);
        List<IntervalJoinBuffer.Held> candidates = mine.other().held.withKey(key);
        List<BoxedRow> pairs =
                candidates.stream().map(held -> mine.pair(row, held.row)).toList();
        CompiledJoinCondition.Matches matches = pairing.test(pairs, due.time(), false);
        out.at(due.time());
        for (int match : matches.places()) {
            candidates.get(match).matched = true;
            if (matches.isGiven(match)) {
                out.insert(pairs.get(match));
            }
        }
        mine.held.add(key, row, due.deadline(), matches.places().length > 0);
        due.next++;
    }

    private void expireBefore(long time, OutputBuffer out) {
        for (Side side = firstToExpire(); side.held.firstDeadline() < time; side = firstToExpire()) {
            IntervalJoinBuffer.Held expired = side.held.removeFirst();
            if (!expired.matched && pairing.keeps(side.number)) {
                out.at(expired.deadline);
                out.insert(side.pair(expired.row, side.other().absent));
            }
        }
    }

    private Side firstToExpire() {
        Side left = sides.get(CompiledJoinCondition.LEFT);
        return left.held.firstDeadline() <= left.other().held.firstDeadline() ? left : left.other();
    }

    @Override
    public long heldRows() {
        return sides.stream()
                .mapToLong(side -> side.waiting.size() + side.held.size())
                .sum();
    }

    @Override
    public int stateVersion() {
        return 2;
    }

    @Override
    public void restore(StateReader in) {
        if (in.version() < 2) {
            restoreStanding(in);
        } else {
            CompositeState.super.restore(in);
        }
    }

    /** Version 1 is that of an inner {@link SymmetricHashJoin} run by instant. It has no event times, but none is after its last instant. */
    private void restoreStanding(StateReader in) {
        var standing = new SymmetricHashJoin(pairing, WindowBounds.NONE);
        var horizon = new LatestEventTime();
        var lastInstant = new LatestEventTime();
        CompositeState.of(List.of(
                        new RowBuffer(List.of()),
                        standing,
                        sides.get(0).waiting,
                        sides.get(1).waiting,
                        horizon,
                        lastInstant))
                .restore(in);
        for (Side side : sides) {
            long deadline = side.latestDeadline(lastInstant.get());
            standing.forEachRow(side.number, (key, row) -> side.held.add(key, row, deadline, true));
        }
    }

    @Override
    public List<Stateful> parts() {
        return sides.stream()
                .flatMap(side -> Stream.<Stateful>of(side.waiting, side.held))
                .toList();
    }
}
