package weir.engine.runtime.localtime;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** The successive rows of one leaf within an hour that comes twice. Their times are given by their earlier readings. */
final class DstOverlapLeafRows {
    /** In the place of a neighbour's time: there is none. */
    static final long NONE = Long.MIN_VALUE;

    /** In the place of a time that a row went on with, if it has a guess in another cell too. */
    static final long STILL_GUESSED = Long.MAX_VALUE;

    private static final int UNRESOLVED = -1;

    private final long before;
    private final boolean hasOneRowAtATime;
    private long[] times = new long[4];
    private long[] prints = new long[4];
    private int size;

    /** The times with which its first rows went on as guessed, before it could be resolved. */
    private long[] given = {};

    private int givenCount;
    private long shift;
    private int turn = UNRESOLVED;
    private boolean descends;

    /**
     * @param before the time of the leaf's last row outside the hour
     * @param hasOneRowAtATime whether that is known to have been its only row of that time
     */
    DstOverlapLeafRows(long before, boolean hasOneRowAtATime) {
        this.before = before;
        this.hasOneRowAtATime = hasOneRowAtATime;
    }

    /** Adds a row with a hash of its values, and gives its number. */
    int add(long time, long print) {
        if (size == times.length) {
            times = Arrays.copyOf(times, 2 * size);
            prints = Arrays.copyOf(prints, 2 * size);
        }
        times[size] = time;
        prints[size] = print;
        return size++;
    }

    long firstTime() {
        return times[0];
    }

    /** Whether its last row is another than the one before, at the one time that a leaf with a row an hour has in both passes. */
    boolean endsWithSecondRowOfHour() {
        return hasOneRowAtATime && size == 2 && times[0] == times[1] && prints[0] != prints[1];
    }

    /** Resolves it if it can be, given the time of the leaf's next row outside the hour. */
    void close(long after) {
        boolean mayAscend = (before == NONE || before < times[0]) && (after == NONE || after > times[0]);
        boolean mayDescend = (before == NONE || before > times[0]) && (after == NONE || after < times[0]);
        int ascending = mayAscend ? onlyStep(-1) : UNRESOLVED;
        int descending = mayDescend ? onlyStep(1) : UNRESOLVED;
        if ((ascending == UNRESOLVED) != (descending == UNRESOLVED)) {
            descends = descending != UNRESOLVED;
            int step = Math.max(ascending, descending);
            turn = merelyRepeats(step) ? UNRESOLVED : step;
        }
    }

    boolean isResolved() {
        return turn != UNRESOLVED;
    }

    /** Whether a row of a passage that is resolved has the later reading. */
    boolean isLater(int row) {
        return (row >= turn) != descends;
    }

    /** Notes the reading with which its next row went on as guessed, and how far apart the two are. */
    void give(long time, long distance) {
        if (givenCount == given.length) {
            given = Arrays.copyOf(given, times.length);
        }
        given[givenCount++] = time;
        shift = distance;
    }

    /** Both readings of each row that went on as guessed, and rightly. */
    LongStream borneOut() {
        return IntStream.range(0, isResolved() ? givenCount : 0)
                .filter(row -> given[row] == times[row] + (isLater(row) ? shift : 0))
                .mapToLong(row -> times[row])
                .flatMap(time -> LongStream.of(time, time + shift));
    }

    /** The row that goes against the direction, if just one does. */
    private int onlyStep(int sign) {
        int step = UNRESOLVED;
        int steps = 0;
        boolean hasOneTime = true;
        for (int row = 1; row < size; row++) {
            hasOneTime &= times[row] == times[0];
        }
        for (int row = 1; row < size; row++) {
            if (hasOneTime
                    ? hasOneRowAtATime && prints[row] != prints[row - 1]
                    : Long.signum(times[row] - times[row - 1]) == sign) {
                step = row;
                steps++;
            }
        }
        return steps == 1 ? step : UNRESOLVED;
    }

    /** Whether the two passes share times, and have the same rows at all of them, as when rows are sent again. */
    private boolean merelyRepeats(int step) {
        Set<Long> firstTimes = new HashSet<>();
        Set<Long> firstPrints = new HashSet<>();
        for (int row = 0; row < step; row++) {
            firstTimes.add(times[row]);
            firstPrints.add(prints[row]);
        }
        boolean sharesTime = false;
        for (int row = step; row < size; row++) {
            if (firstTimes.contains(times[row])) {
                if (!firstPrints.contains(prints[row])) {
                    return false;
                }
                sharesTime = true;
            }
        }
        return sharesTime;
    }

    /** For one that is open. */
    void save(StateWriter out) {
        out.writeLong(before);
        out.writeBoolean(hasOneRowAtATime);
        out.writeLongs(Arrays.copyOf(times, size));
        out.writeLongs(Arrays.copyOf(prints, size));
        out.writeLongs(Arrays.copyOf(given, givenCount));
        out.writeLong(shift);
    }

    static DstOverlapLeafRows restore(StateReader in) {
        var hourRows = new DstOverlapLeafRows(in.readLong(), in.readBoolean());
        hourRows.times = in.readLongs();
        hourRows.prints = in.readLongs();
        hourRows.size = hourRows.times.length;
        hourRows.given = in.readLongs();
        hourRows.givenCount = hourRows.given.length;
        hourRows.shift = in.readLong();
        return hourRows;
    }
}
