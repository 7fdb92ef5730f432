package weir.operators.relational;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;

/** The changes of one or more whole instants or revisions, in order. Within each, the inputs take their turns in {@link #inputOrder}. */
public final class ChangesByInstant {
    private final long[] times;
    private final List<Batch> rows;
    private final int[][] ends;
    private final int[] inputOrder;

    /** The moment of each revision, if the rows have any. */
    private int @Nullable [] moments;

    /**
     * @param times the event time of what each instant gives
     * @param ends for each input and instant, the number of the first row that belongs to a later one
     * @param table the input that takes its turn last, or {@link RelationalOperatorFactory#NO_TABLE}
     */
    ChangesByInstant(long[] times, List<Batch> rows, int[][] ends, int table) {
        this.times = times;
        this.rows = rows;
        this.ends = ends;
        inputOrder = new int[rows.size()];
        Arrays.setAll(inputOrder, turn -> table < 0 || turn < table ? turn : turn + 1 < rows.size() ? turn + 1 : table);
    }

    /** An instant for each time of the rows, which are in order of time. A table's rows all belong to the first. */
    static ChangesByInstant byTime(List<Batch> rows, int table) {
        return byKeys(rows, rows.stream().map(Batch::times).toList(), table);
    }

    /** A revision of one window for each moment of the rows, which are in order of moments. A table's rows all belong to the first. */
    static ChangesByInstant byMoment(long time, List<Batch> rows, int table) {
        var keys = new ArrayList<long[]>(rows.size());
        boolean hasMoments = false;
        for (Batch input : rows) {
            var own = new long[input.size()];
            Arrays.setAll(own, input::moment);
            keys.add(own);
            hasMoments |= input.moments() != null;
        }
        ChangesByInstant revisions = byKeys(rows, keys, table);
        if (hasMoments) {
            revisions.moments = new int[revisions.size()];
            Arrays.setAll(revisions.moments, instant -> (int) revisions.times[instant]);
        }
        Arrays.fill(revisions.times, time);
        return revisions;
    }

    /** An instant for each key, with that as its time. */
    private static ChangesByInstant byKeys(List<Batch> rows, List<long[]> keys, int table) {
        long[] times = {};
        var ends = new int[rows.size()][];
        int merged = 0;
        for (int input = 0; input < rows.size(); input++) {
            if (input != table && !rows.get(input).isEmpty()) {
                ends[input] = runEnds(keys.get(input));
                long[] own = lastOfEachRun(keys.get(input), ends[input]);
                times = merged++ == 0 ? own : union(times, own);
            }
        }
        for (int input = 0; input < ends.length; input++) {
            if (ends[input] == null) {
                ends[input] = new int[times.length];
                Arrays.fill(ends[input], rows.get(input).size());
            } else if (ends[input].length < times.length) {
                ends[input] = endsAt(times, keys.get(input));
            }
        }
        return new ChangesByInstant(times, rows, ends, table);
    }

    /** One instant with all the rows. */
    public static ChangesByInstant at(long time, List<Batch> rows, int table) {
        return new ChangesByInstant(
                new long[] {time},
                rows,
                rows.stream().map(input -> new int[] {input.size()}).toArray(int[][]::new),
                table);
    }

    /** One revision with all the rows, of which there may be none. */
    static ChangesByInstant atMoment(long time, int moment, List<Batch> rows, int table) {
        ChangesByInstant revision = at(time, rows, table);
        revision.moments = new int[] {moment};
        return revision;
    }

    /** How many instants there are. */
    public int size() {
        return times.length;
    }

    public long time(int instant) {
        return times[instant];
    }

    public int[] inputOrder() {
        return inputOrder;
    }

    /** An input's rows of all the instants. There may be none. */
    public Batch rows(int input) {
        return rows.get(input);
    }

    /** The number of an input's first row in an instant. */
    public int start(int input, int instant) {
        return instant == 0 ? 0 : ends[input][instant - 1];
    }

    /** The number after that of its last. */
    public int end(int input, int instant) {
        return ends[input][instant];
    }

    /** A row without columns for each instant, with its time and moment. */
    public Batch instants() {
        return new Batch(List.of(), times).withMoments(moments);
    }

    /** Makes a batch of results, given the instant of each. */
    public Batch results(List<Column> columns, int[] instants, boolean[] retractions) {
        var resultTimes = new long[instants.length];
        boolean retracts = false;
        for (int row = 0; row < instants.length; row++) {
            resultTimes[row] = times[instants[row]];
            retracts |= retractions[row];
        }
        return new Batch(columns, resultTimes, retracts ? retractions : null).withMoments(momentsOf(instants));
    }

    private int @Nullable [] momentsOf(int[] instants) {
        if (moments == null) {
            return null;
        }
        var own = new int[instants.length];
        for (int row = 0; row < own.length; row++) {
            own[row] = moments[instants[row]];
        }
        return own;
    }

    /** Where each run of equal keys ends. There is at least one. */
    private static int[] runEnds(long[] keys) {
        var ends = new int[keys.length];
        int run = 0;
        for (int row = 1; row < keys.length; row++) {
            ends[run] = row;
            // Without a branch, which could not be foreseen.
            long difference = keys[row] - keys[row - 1];
            run += (int) ((difference | -difference) >>> (Long.SIZE - 1));
        }
        ends[run] = keys.length;
        return Arrays.copyOf(ends, run + 1);
    }

    private static long[] lastOfEachRun(long[] keys, int[] ends) {
        var last = new long[ends.length];
        for (int run = 0; run < ends.length; run++) {
            last[run] = keys[ends[run] - 1];
        }
        return last;
    }

    /** Of two ascending lists without repeats. */
    private static long[] union(long[] some, long[] others) {
        var all = new long[some.length + others.length];
        int count = 0;
        int next = 0;
        for (long time : others) {
            while (next < some.length && some[next] < time) {
                all[count++] = some[next++];
            }
            next += next < some.length && some[next] == time ? 1 : 0;
            all[count++] = time;
        }
        System.arraycopy(some, next, all, count, some.length - next);
        return Arrays.copyOf(all, count + some.length - next);
    }

    private static int[] endsAt(long[] times, long[] keys) {
        var ends = new int[times.length];
        int row = 0;
        for (int instant = 0; instant < times.length; instant++) {
            while (row < keys.length && keys[row] == times[instant]) {
                row++;
            }
            ends[instant] = row;
        }
        return ends;
    }
}
