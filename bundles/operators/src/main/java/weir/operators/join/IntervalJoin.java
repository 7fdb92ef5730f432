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
import weir.api.held.LatestTime;
import weir.api.held.Outbox;
import weir.api.held.Parts;
import weir.api.held.Pile;
import weir.api.held.Row;
import weir.api.held.TimeQueue;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.Output;
import weir.api.state.StateReader;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.operators.extent.Frame;

/**
 * A symmetric hash join of two streams whose matches lie close in time. It takes the rows of each instant once the watermark has
 * passed it, the left's first, and forgets a row at its deadline. One that is kept unmatched is given then.
 */
final class IntervalJoin implements Operator, Parts {
    private final Pairing pairing;
    private final List<Type> pairTypes;
    private final List<Side> sides;

    private final class Side {
        final int number;
        final JoinInterval.Limit limit;
        final List<Evaluator> deadlines;
        final TimeQueue waiting;
        final HeldRows held;
        final Row absent;

        Side(int number, JoinInterval.Limit limit, Schema schema, OperatorContext context) {
            this.number = number;
            this.limit = limit;
            deadlines = context.compile(
                    limit.deadlines().stream().map(JoinInterval.Deadline::time).toList(), schema);
            waiting = new TimeQueue(schema.types());
            held = new HeldRows(pairing.keyTypes, schema.types());
            absent = pairing.absent(number, Frame.NONE);
        }

        Side other() {
            return sides.get(Pairing.other(number));
        }

        Row pair(Row mine, Row theirs) {
            return number == Pairing.LEFT ? mine.plus(theirs) : theirs.plus(mine);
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

    IntervalJoin(Join join, JoinInterval interval, Pairing pairing, OperatorContext context) {
        this.pairing = pairing;
        pairTypes = join.left().schema().plus(join.right().schema()).types();
        sides = List.of(
                new Side(Pairing.LEFT, interval.left(), join.left().schema(), context),
                new Side(Pairing.RIGHT, interval.right(), join.right().schema(), context));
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
        var outbox = new Outbox(pairTypes, out);
        var left = new Due(sides.get(Pairing.LEFT), watermark);
        var right = new Due(sides.get(Pairing.RIGHT), watermark);
        while (left.hasNext() || right.hasNext()) {
            Due first = left.time() <= right.time() ? left : right;
            expireBefore(first.time(), outbox);
            insertNext(first, outbox);
        }
        expireBefore(watermark, outbox);
        outbox.flush();
        return watermark;
    }

    private void insertNext(Due due, Outbox out) {
        Side mine = due.side;
        Row key = Row.of(due.keys, due.next);
        Row row = Row.of(due.rows.columns(), due.next);
        List<HeldRows.Held> candidates = mine.other().held.withKey(key);
        List<Row> pairs =
                candidates.stream().map(held -> mine.pair(row, held.row)).toList();
        Pairing.Matches matches = pairing.test(pairs, due.time(), false);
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

    private void expireBefore(long time, Outbox out) {
        for (Side side = firstToExpire(); side.held.firstDeadline() < time; side = firstToExpire()) {
            HeldRows.Held expired = side.held.removeFirst();
            if (!expired.matched && pairing.keeps(side.number)) {
                out.at(expired.deadline);
                out.insert(side.pair(expired.row, side.other().absent));
            }
        }
    }

    private Side firstToExpire() {
        Side left = sides.get(Pairing.LEFT);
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
            Parts.super.restore(in);
        }
    }

    /** Version 1 is that of an inner {@link StandingJoin} run by instant. It has no event times, but none is after its last instant. */
    private void restoreStanding(StateReader in) {
        var standing = new StandingJoin(pairing, Frame.NONE);
        var horizon = new LatestTime();
        var lastInstant = new LatestTime();
        Parts.of(List.of(
                        new Pile(List.of()),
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
