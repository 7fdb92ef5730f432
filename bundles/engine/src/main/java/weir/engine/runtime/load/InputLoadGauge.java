package weir.engine.runtime.load;

import weir.api.time.EventTime;

/** One thread's place in one stream: which rows it has at hand, how long they have waited, and what a row costs it. */
public final class InputLoadGauge {
    /** A limit on latency, where there is none. */
    public static final long NO_LIMIT = Long.MAX_VALUE;

    /** The share to drop is set anew for each piece, so a piece must take only a small part of the limit. */
    private static final int PIECES_PER_LIMIT = 20;

    private static final int FEWEST_ROWS = 8;
    private static final double MEMORY_NANOS = 3e8;

    private final StreamSheddingState stream;
    private final boolean live;
    private final LastSecondStats rows = new LastSecondStats();
    private final LastSecondStats latencies = new LastSecondStats();
    private volatile BacklogStatus backlog = BacklogStatus.NONE;
    private volatile long limit = NO_LIMIT;
    private volatile boolean sharesShedder;
    private volatile boolean relieved;
    private volatile long next;
    private volatile long finished;
    private volatile long watermark = EventTime.BEGINNING;
    private volatile long arrival = System.nanoTime();
    private volatile boolean atHand;
    private volatile double nanosPerSharedRow;
    private volatile boolean measured;
    private long unnumbered;
    private long busySince = System.nanoTime();
    private int shedHere;
    private double busyNanos;
    private double sharedRows;
    private double ownRows;

    /** What waits for a reader. Any thread may ask. */
    public interface BacklogStatus {
        BacklogStatus NONE = new BacklogStatus() {};

        /** From 0 to 1, where the stream is held up. */
        default double fullness() {
            return 0;
        }

        /** False while the reader stands still, since shedding would not help it. */
        default boolean isReading() {
            return true;
        }
    }

    public InputLoadGauge(StreamSheddingState stream, boolean live) {
        this.stream = stream;
        this.live = live;
    }

    /** Takes its place among the stream's readers. */
    public void join(BacklogStatus waiting) {
        backlog = waiting;
        stream.join(this);
    }

    /** Its next row is that of a number. */
    public void moveTo(long number) {
        next = number;
        finished = number;
    }

    public void leave() {
        atHand = false;
        stream.leave(this);
    }

    public StreamSheddingState stream() {
        return stream;
    }

    /**
     * Says what the reader's plans ask for.
     *
     * @param limitNanos the least max_latency among its shedders
     * @param isRelieved whether it has less to do when rows are shed, as one that reads only DROPPED has not
     */
    public void expect(long limitNanos, boolean onStream, boolean isRelieved) {
        relieved = isRelieved;
        limit = live ? limitNanos : NO_LIMIT;
        sharesShedder = onStream;
    }

    /** Whether a shedder is declared on the stream itself. */
    public boolean sharesShedder() {
        return sharesShedder;
    }

    /** The reader has taken rows, from that of a number on, which entered the process at a time by {@link System#nanoTime}. */
    public void took(int size, long number, long entered) {
        moveTo(number);
        if (size == 0) {
            return;
        }
        arrival = entered;
        busySince = entered - busySince > 0 ? entered : busySince;
        atHand = true;
    }

    /** The reader has been waiting for something else than the processor. */
    public void rested() {
        busySince = System.nanoTime();
    }

    /** The most rows that the next piece may have. Those that will be shed do not count, or shedding would make pieces small and dear. */
    public int mostRows() {
        if (limit == NO_LIMIT) {
            return Integer.MAX_VALUE;
        }
        double cost = Math.max(busyNanos / Math.max(1, ownRows), sharesShedder ? stream.dearestRow() : 0);
        return measured && !Double.isNaN(cost)
                ? (int) Math.max(
                        FEWEST_ROWS, (double) limit / PIECES_PER_LIMIT / cost / (1 - shareToDrop(limit, sharesShedder)))
                : FEWEST_ROWS;
    }

    /** A piece is about to go to the steps. */
    public void begin(int size) {
        unnumbered = next;
        next = unnumbered + size;
        shedHere = 0;
    }

    /** The number of the first of so many more rows of the piece. */
    public long number(int size) {
        unnumbered += size;
        return unnumbered - size;
    }

    /** A query's own shedder has dropped rows of the piece. */
    public void shedOwn(int size) {
        shedHere += size;
    }

    /** @param drained whether the piece was the last of the rows that were taken */
    public void end(long reached, boolean drained) {
        if (live) {
            long now = System.nanoTime();
            rows.note(now, (double) (next - finished));
            latencies.note(now, (double) (now - arrival));
            if (limit != NO_LIMIT) {
                weigh(now - busySince);
            }
            busySince = now;
        }
        finished = next;
        watermark = reached;
        atHand = !drained;
    }

    private void weigh(long nanos) {
        double kept = (double) (sharesShedder ? stream.keptWithin(finished, next) : next - finished);
        double fading = MEMORY_NANOS / (MEMORY_NANOS + (double) nanos);
        busyNanos = busyNanos * fading + (double) nanos;
        sharedRows = sharedRows * fading + kept;
        ownRows = ownRows * fading + Math.max(0, kept - shedHere);
        nanosPerSharedRow = busyNanos / Math.max(1, sharedRows);
        measured = true;
    }

    /** The share of the rows at hand that must go, for the sake of this reader or, if it is shared, of any. */
    public double shareToDrop(long limitNanos, boolean shared) {
        if (!live) {
            return 0;
        }
        long waited = waitedNanos(System.nanoTime());
        return SheddingRateController.shareAt(
                shared
                        ? stream.pressureAt(finished, waited, limitNanos)
                        : Math.max((double) waited / (double) limitNanos, fullness()));
    }

    /** How long the rows at hand have been in the process. Any thread may ask. */
    public long waitedNanos(long now) {
        return live && atHand ? Math.max(0, now - arrival) : 0;
    }

    /** The longest that a recent row took from entering the process to passing the steps. Any thread may ask. */
    public double latencyNanos(long now) {
        return Math.max((double) waitedNanos(now), latencies.peak(now));
    }

    public double rowsPerSecond(long now) {
        return rows.perSecond(now);
    }

    boolean isAdaptive() {
        return limit != NO_LIMIT;
    }

    /** Whether shedding on the stream would help it. */
    boolean counts() {
        return sharesShedder && relieved && backlog.isReading();
    }

    boolean isMeasured() {
        return measured;
    }

    double fullness() {
        return backlog.fullness();
    }

    double nanosPerSharedRow() {
        return nanosPerSharedRow;
    }

    /** The number of its next row. */
    public long next() {
        return next;
    }

    long finished() {
        return finished;
    }

    long watermark() {
        return watermark;
    }
}
