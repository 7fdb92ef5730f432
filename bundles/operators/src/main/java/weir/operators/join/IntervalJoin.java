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
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.Output;
import weir.api.state.StateReader;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.operators.relational.WindowBounds;
import weir.operators.state.SpillRules;
import weir.support.rows.BoxedRow;
import weir.support.rows.CompositeState;
import weir.support.rows.EventTimeQueue;
import weir.support.rows.LatestEventTime;
import weir.support.rows.OutputBuffer;
import weir.support.rows.RowBuffer;

/**
 * A symmetric hash join of two streams whose matches lie close in time. It takes the rows of each instant once the watermark has
 * passed it, the left's first, and forgets a row at its deadline. One that is kept unmatched is given then.
 */
final class IntervalJoin implements Operator, CompositeState {
    private final CompiledJoinCondition condition;
    private final List<Type> pairTypes;
    private final List<IntervalJoinSide> sides;

    private final class IntervalJoinSide {
        final int number;
        final JoinInterval.Limit limit;
        final List<Evaluator> deadlines;
        final EventTimeQueue waiting;
        final IntervalJoinBuffer held;
        final BoxedRow absent;

        IntervalJoinSide(int number, JoinInterval.Limit limit, Schema schema, OperatorContext context) {
            this.number = number;
            this.limit = limit;
            deadlines = context.compile(
                    limit.deadlines().stream().map(JoinInterval.Deadline::time).toList(), schema);
            waiting = new EventTimeQueue(schema.types());
            held = new IntervalJoinBuffer(
                    number == CompiledJoinCondition.LEFT ? "left rows" : "right rows",
                    condition.keyTypes,
                    schema.types(),
                    context);
            absent = condition.absent(number, WindowBounds.NONE);
        }

        IntervalJoinSide other() {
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
    private final class DueRows {
        final IntervalJoinSide side;
        final Batch rows;
        final List<Column> keys;
        final List<Column> deadlines;
        int next;

        DueRows(IntervalJoinSide side, long watermark) {
            this.side = side;
            rows = side.waiting.takeBefore(watermark);
            keys = rows.isEmpty() ? List.of() : condition.keysOf(side.number, rows);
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

    IntervalJoin(Join join, JoinInterval interval, CompiledJoinCondition condition, OperatorContext context) {
        this.condition = condition;
        pairTypes = join.left().schema().plus(join.right().schema()).types();
        sides = List.of(
                new IntervalJoinSide(
                        CompiledJoinCondition.LEFT, interval.left(), join.left().schema(), context),
                new IntervalJoinSide(
                        CompiledJoinCondition.RIGHT,
                        interval.right(),
                        join.right().schema(),
                        context));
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
        var outputBuffer = new OutputBuffer(pairTypes, out);
        var left = new DueRows(sides.get(CompiledJoinCondition.LEFT), watermark);
        var right = new DueRows(sides.get(CompiledJoinCondition.RIGHT), watermark);
        sides.forEach(side -> side.held.fetch(List.of(left.keys, right.keys)));
        while (left.hasNext() || right.hasNext()) {
            DueRows first = left.time() <= right.time() ? left : right;
            expireBefore(first.time(), outputBuffer);
            insertNext(first, outputBuffer);
        }
        if (watermark == EventTime.END) {
            sides.forEach(side -> side.held.beginToEnd());
        }
        expireBefore(watermark, outputBuffer);
        outputBuffer.flush();
        return watermark;
    }

    private void insertNext(DueRows due, OutputBuffer out) {
        IntervalJoinSide mine = due.side;
        BoxedRow key = BoxedRow.of(due.keys, due.next);
        BoxedRow row = BoxedRow.of(due.rows.columns(), due.next);
        List<IntervalJoinBuffer.BufferedRow> candidates = mine.other().held.withKey(key);
        List<BoxedRow> pairs = candidates.stream()
                .map(bufferedRow -> mine.pair(row, bufferedRow.row))
                .toList();
        CompiledJoinCondition.MatchingPairs matches = condition.test(pairs, due.time(), false);
        out.at(due.time());
        for (int match : matches.places()) {
            mine.other().held.noteMatch(candidates.get(match));
            if (matches.isGiven(match)) {
                out.insert(pairs.get(match));
            }
        }
        mine.held.add(key, row, due.deadline(), matches.places().length > 0);
        due.next++;
    }

    private void expireBefore(long time, OutputBuffer out) {
        for (IntervalJoinSide side = firstToExpire(); side.held.firstDeadline() < time; side = firstToExpire()) {
            IntervalJoinBuffer.BufferedRow expired = side.held.removeFirst();
            if (!expired.isMatched() && condition.keeps(side.number)) {
                out.at(expired.deadline);
                out.insert(side.pair(expired.row, side.other().absent));
            }
        }
    }

    private IntervalJoinSide firstToExpire() {
        IntervalJoinSide left = sides.get(CompiledJoinCondition.LEFT);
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
        return SpillRules.STATE_VERSION;
    }

    @Override
    public void restore(StateReader in) {
        if (in.version() < SpillRules.STATE_VERSION) {
            restoreStanding(in);
        } else {
            CompositeState.super.restore(in);
        }
    }

    /** Version 1 is that of an inner {@link SymmetricHashJoin} run by instant. It has no event times, but none is after its last instant. */
    private void restoreStanding(StateReader in) {
        var standing = new SymmetricHashJoin(condition, WindowBounds.NONE);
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
        for (IntervalJoinSide side : sides) {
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
