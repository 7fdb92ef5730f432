package weir.operators.join.pairs;

import static weir.operators.join.pairs.CompiledJoinCondition.LEFT;
import static weir.operators.join.pairs.CompiledJoinCondition.RIGHT;
import static weir.operators.join.pairs.CompiledJoinCondition.other;
import static weir.support.slots.SlottedRowStore.NONE;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.operator.Output;
import weir.operators.relational.WindowBounds;
import weir.support.slots.IntDeque;

/**
 * Turns the pairs of rows with equal keys into a join's results, in the order in which they are added. For many at once, it tests the rest
 * of the condition, counts each row's matches, pads the rows that have none, and gathers the columns. Every kind of join uses it.
 *
 * <p>A pair for which the condition has no answer is set aside. It counts as a match, so that its rows are not called unmatched.
 */
public final class JoinPairBuffer {
    private static final int PAIRS_PER_BATCH = 8192;

    /** What becomes of a row that was given as unmatched. */
    public enum Unmatched {
        /** Nothing: it was given only once no match could come. */
        FINAL,
        /** It is retracted with its first match, and given again when its last one leaves. */
        REVISED
    }

    private final CompiledJoinCondition condition;
    private final JoinSideRows[] sides;
    private final WindowBounds window;
    private final Unmatched unmatched;
    private final Output out;
    private @Nullable Batch origins;

    /** A row that is to be given if it has no match by then is paired with none. */
    private JoinMatchBuffer pending;

    /**
     * @param sides the left and the right. Their rows must stay as they are until they are {@linkplain #flush flushed}
     * @param expected about how many pairs will come
     */
    public JoinPairBuffer(
            CompiledJoinCondition condition,
            JoinSideRows[] sides,
            WindowBounds window,
            Unmatched unmatched,
            long expected,
            Output out) {
        this.condition = condition;
        this.sides = sides;
        this.window = window;
        this.unmatched = unmatched;
        this.out = out;
        pending = new JoinMatchBuffer((int) Math.min(PAIRS_PER_BATCH, expected));
    }

    /** From now on a pair is added with the number of one of these rows in place of a time, and gets that row's time and moment. */
    public JoinPairBuffer timedBy(Batch rows) {
        origins = rows.with(List.of());
        return this;
    }

    /** A side's row, as it comes or leaves, meets one of the other side. */
    public void add(int side, int slot, int otherSlot, long time, boolean retraction) {
        if (pending.size == PAIRS_PER_BATCH) {
            flush(PAIRS_PER_BATCH);
        }
        pending.add(side, slot, otherSlot, time, retraction);
    }

    /** Gives a row with NULLs for the other side, if the join keeps such rows and the pairs so far leave it without a match. */
    public void addIfUnmatched(int side, int slot, long time, boolean retraction) {
        if (condition.keeps(side)) {
            add(side, slot, NONE, time, retraction);
        }
    }

    public void flush() {
        flush(0);
    }

    private void flush(int nextCapacity) {
        if (pending.size == 0) {
            return;
        }
        JoinMatchBuffer all = pending;
        pending = new JoinMatchBuffer(nextCapacity);
        JoinMatchBuffer results = condition.keeps(LEFT) || condition.keeps(RIGHT) ? outer(all) : inner(all.trimmed());
        if (results.size > 0) {
            out.emit(gather(results, condition.marks()));
        }
    }

    private JoinMatchBuffer inner(JoinMatchBuffer pairs) {
        return condition.hasRest() ? pairs.take(test(pairs).given()) : pairs;
    }

    private JoinMatchBuffer outer(JoinMatchBuffer all) {
        CompiledJoinCondition.MatchingPairs found = condition.hasRest() ? test(candidates(all)) : null;
        var results = new JoinMatchBuffer(all.size);
        int candidate = 0;
        int next = 0;
        for (int pair = 0; pair < all.size; pair++) {
            int side = all.side(pair);
            int slot = all.slot(side, pair);
            int otherSlot = all.slot(other(side), pair);
            boolean retraction = all.isRetraction(pair);
            if (otherSlot == NONE) {
                if (sides[side].matches()[slot] == 0) {
                    results.add(side, slot, NONE, all.times[pair], retraction);
                }
                continue;
            }
            if (found == null || (next < found.places().length && found.places()[next] == candidate)) {
                next++;
                match(all, pair, found == null || found.isGiven(candidate), results);
            }
            candidate++;
        }
        return results.trimmed();
    }

    /** Under a mark, only a left row's first match is given, and only its last is retracted. So one with no answer must not count there. */
    private void match(JoinMatchBuffer all, int pair, boolean isAnswered, JoinMatchBuffer results) {
        if (!isAnswered && condition.marks() && unmatched == Unmatched.REVISED) {
            return;
        }
        int side = all.side(pair);
        int slot = all.slot(side, pair);
        int otherSlot = all.slot(other(side), pair);
        boolean retraction = all.isRetraction(pair);
        boolean isNews = !condition.marks()
                || sides[LEFT].matches()[all.left[pair]] == (retraction && unmatched == Unmatched.REVISED ? 1 : 0);
        count(side, slot, retraction);
        if (count(other(side), otherSlot, retraction)) {
            results.add(other(side), otherSlot, NONE, all.times[pair], !retraction);
        }
        if (isAnswered && isNews) {
            results.add(side, slot, otherSlot, all.times[pair], retraction);
        }
    }

    private static JoinMatchBuffer candidates(JoinMatchBuffer all) {
        var pairs = new IntDeque(all.size);
        for (int pair = 0; pair < all.size; pair++) {
            if (all.left[pair] != NONE && all.right[pair] != NONE) {
                pairs.add(pair);
            }
        }
        return all.take(pairs.toArray());
    }

    /** Notes that a row has gained or lost a match, and says whether what was given of it must be revised. */
    private boolean count(int side, int slot, boolean lost) {
        if (!condition.keeps(side)) {
            return false;
        }
        int[] matches = sides[side].matches();
        if (unmatched == Unmatched.FINAL) {
            matches[slot] = 1;
            return false;
        }
        return lost ? --matches[slot] == 0 : matches[slot]++ == 0;
    }

    private CompiledJoinCondition.MatchingPairs test(JoinMatchBuffer pairs) {
        var read = new ArrayList<>(sides[LEFT].columns(condition.readByRest(LEFT), pairs.left));
        read.addAll(sides[RIGHT].columns(condition.readByRest(RIGHT), pairs.right));
        return condition.test(rows(read, pairs), () -> gather(pairs, false));
    }

    private Batch gather(JoinMatchBuffer pairs, boolean onlyMark) {
        List<Column> columns = condition.columns(LEFT, sides[LEFT], pairs.left, window);
        columns.addAll(
                onlyMark
                        ? condition.marked(sides[RIGHT], pairs.right, window)
                        : condition.columns(RIGHT, sides[RIGHT], pairs.right, window));
        return rows(columns, pairs);
    }

    private Batch rows(List<Column> columns, JoinMatchBuffer pairs) {
        if (origins == null) {
            return new Batch(columns, pairs.times, pairs.retractions());
        }
        var numbers = new int[pairs.size];
        for (int pair = 0; pair < numbers.length; pair++) {
            numbers[pair] = (int) pairs.times[pair];
        }
        Batch timed = origins.take(numbers);
        return new Batch(columns, timed.times(), pairs.retractions()).withMoments(timed.moments());
    }
}
