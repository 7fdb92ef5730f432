package weir.engine.runtime.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.operator.Losses;
import weir.api.operator.MomentHandling;
import weir.api.operator.Moments;
import weir.api.time.EventTime;
import weir.support.rows.MomentQueue;

/**
 * Takes one operator through the moments of a {@link InterleavedSourceBatches}, in runs as long as its {@link MomentHandling} allows. Outside a round
 * there is one moment.
 */
final class RowMomentOperatorDriver implements Moments {
    /** So much of an input waits here for an operator that {@linkplain weir.api.operator.Operator#takesRowsAhead takes rows ahead}. */
    private static final long MOST_DEFERRED_BYTES = 1 << 20;

    private record WaitingLosses(int moment, int input, Losses losses) {}

    private final OperatorNode node;
    private final List<MomentQueue> rows;
    private final List<WaitingLosses> losses = new ArrayList<>();
    private int nextLosses;

    /** How many moments the round has, or 0. */
    private int size;

    private long[] inputMarks = {};

    /** The very array of the inputs' marks, until one of them is held back. */
    private long @Nullable [] ownMarks;

    private int first;
    private int last;
    private boolean advancing;

    RowMomentOperatorDriver(OperatorNode node) {
        this.node = node;
        rows = node.inputs().stream()
                .map(input -> new MomentQueue(input.plan().schema().types()))
                .toList();
    }

    HostNode host() {
        return node.host();
    }

    void begin(int moments) {
        size = moments;
        node.setLossMoment(0);
    }

    void end() {
        size = 0;
        first = 0;
        last = 0;
        ownMarks = null;
        rows.forEach(MomentQueue::takeAll);
        losses.clear();
        nextLosses = 0;
    }

    boolean isInRound() {
        return size > 0;
    }

    /** Whether rows and losses must wait until the inputs' watermarks are known. */
    boolean defers() {
        return size > 0 && (node.momentHandling() == MomentHandling.UNKNOWN || isReading());
    }

    /** Whether the operator now reads moments, and so is advanced after each run of them. */
    boolean isReading() {
        return node.readsMoments() || (size > 0 && node.momentHandling() == MomentHandling.READ_IF_ASKED);
    }

    void defer(int input, Batch more) {
        MomentQueue waiting = rows.get(input);
        waiting.add(more);
        if (waiting.footprint() > MOST_DEFERRED_BYTES && node.takesRowsAhead()) {
            waiting.takeAll().forEach(some -> node.takeRows(input, some));
        }
    }

    void defer(int input, Losses more, int moment) {
        losses.add(new WaitingLosses(moment, input, more));
    }

    /** As {@link GraphNode#marks}. */
    long @Nullable [] marks() {
        return ownMarks;
    }

    /** Gives the operator all that waits, and its watermarks. The inputs must have been through the round. */
    void run() {
        inputMarks = leastOfInputs();
        ownMarks = inputMarks;
        losses.sort(Comparator.comparingInt(WaitingLosses::moment));
        for (first = 0; first < size && node.isActive(); first = last + 1) {
            last = endOfRun();
            if (node.momentHandling() == MomentHandling.UNKNOWN) {
                lower(first, last - 1, node.watermark());
                first = last;
            }
            node.setLossMoment(first);
            for (; nextLossMoment() <= last; nextLosses++) {
                node.takeLosses(losses.get(nextLosses).input, losses.get(nextLosses).losses);
            }
            for (int input = 0; input < rows.size(); input++) {
                while (rows.get(input).nextMoment() <= last) {
                    node.takeRows(input, rows.get(input).takeSome(last));
                }
            }
            advancing = true;
            node.advanceTo(inputMarks[last]);
            advancing = false;
            lower(first, last, node.watermark());
        }
    }

    private long[] leastOfInputs() {
        long steady = EventTime.END;
        long[] least = null;
        for (GraphNode input : node.inputs()) {
            long[] marks = input.marks();
            if (input.isAwaited() && marks == null) {
                steady = Math.min(steady, input.watermark());
            } else if (input.isAwaited() && marks != null) {
                least = least == null || least == marks ? marks : lesser(least, marks);
            }
        }
        if (least != null && least[size - 1] <= steady && least[0] >= node.told()) {
            return least;
        }
        var bounded = new long[size];
        for (int moment = 0; moment < size; moment++) {
            bounded[moment] = Math.max(node.told(), least == null ? steady : Math.min(steady, least[moment]));
        }
        return bounded;
    }

    private static long[] lesser(long[] one, long[] other) {
        var lesser = new long[one.length];
        for (int moment = 0; moment < lesser.length; moment++) {
            lesser[moment] = Math.min(one[moment], other[moment]);
        }
        return lesser;
    }

    private int endOfRun() {
        return switch (node.momentHandling()) {
            case CARRIED, BY_WATERMARK -> size - 1;
            case UNKNOWN -> nextWithNews();
            case READ, READ_IF_ASKED -> {
                int later = nextLosses;
                while (later < losses.size() && losses.get(later).moment <= first) {
                    later++;
                }
                int end = later < losses.size() ? losses.get(later).moment - 1 : size - 1;
                long deadline = node.deadline();
                yield deadline > node.told()
                        ? Math.min(end, EventTime.firstAtOrAfter(inputMarks, first, deadline))
                        : end;
            }
        };
    }

    private int nextWithNews() {
        int next = Math.min(size - 1, nextLossMoment());
        for (MomentQueue queue : rows) {
            next = Math.min(next, queue.nextMoment());
        }
        int moment = first;
        while (moment < next && inputMarks[moment] <= node.told()) {
            moment++;
        }
        return moment;
    }

    private int nextLossMoment() {
        return nextLosses < losses.size() ? losses.get(nextLosses).moment : MomentQueue.NEVER;
    }

    private void lower(int from, int to, long watermark) {
        long[] marks = ownMarks;
        for (int moment = to; marks != null && moment >= from && marks[moment] > watermark; moment--) {
            marks = marks == inputMarks ? marks.clone() : marks;
            marks[moment] = watermark;
        }
        ownMarks = marks;
    }

    /** Rows that the operator gives, with the moments that they belong to. */
    Batch place(Batch given) {
        MomentHandling handling = node.momentHandling();
        boolean keeps = handling == MomentHandling.CARRIED || isReading();
        if (size == 0 || given.isEmpty()) {
            return keeps ? given : given.withMoments(null);
        }
        if (keeps && given.moments() != null) {
            return given;
        }
        if (handling != MomentHandling.UNKNOWN && !advancing) {
            throw new IllegalStateException(
                    "it gave rows otherwise than its handling of moments, " + handling + ", says");
        }
        var moments = new int[given.size()];
        if (handling == MomentHandling.BY_WATERMARK) {
            int moment = Math.min(last, EventTime.firstAtOrAfter(inputMarks, first, given.times()[0] + 1));
            for (int row = 0; row < moments.length; row++) {
                while (moment < last && inputMarks[moment] <= given.times()[row]) {
                    moment++;
                }
                moments[row] = moment;
            }
        } else {
            Arrays.fill(moments, last);
        }
        return given.withMoments(moments);
    }

    long footprint() {
        return size == 0 ? 0 : rows.stream().mapToLong(MomentQueue::footprint).sum();
    }

    @Override
    public int first() {
        return first;
    }

    @Override
    public int last() {
        return last;
    }

    @Override
    public long watermarkAfter(int moment) {
        return size == 0 ? node.told() : inputMarks[moment];
    }

    @Override
    public long watermark() {
        return node.told();
    }

    @Override
    public void holdBack(int moment, long watermark) {
        lower(moment, moment, Math.max(watermark, node.watermark()));
    }
}
