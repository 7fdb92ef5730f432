package weir.engine.runtime.load;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import weir.api.operator.Loss;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;

/**
 * One stream as all its readers see it. Each has its own steps that choose, on its own thread, and they meet here, so that a row
 * is shed for all or for none, and is counted once.
 */
public final class StreamSheddingState {
    private final List<InputLoadGauge> gauges = new CopyOnWriteArrayList<>();
    private final SheddingDecisions decisions = new SheddingDecisions();
    private final Consumer<List<Loss>> tally;

    /** Held so that rows are counted in the order in which they are shed. */
    private final Object tallyOrder = new Object();

    private final AtomicInteger pins = new AtomicInteger();
    private volatile boolean held;
    private volatile int pagesAtLastSweep;

    /** @param tally counts the rows that are shed. Each is made into a loss only if it is looked at */
    public StreamSheddingState(Consumer<List<Loss>> tally) {
        this.tally = tally;
    }

    /** If no reader has a shedder on the stream, none sheds until {@link #release}, since they get theirs one by one. */
    public void hold() {
        if (gauges.stream().noneMatch(InputLoadGauge::sharesShedder)) {
            held = true;
            decisions.startAt(Long.MAX_VALUE);
        }
    }

    /** Shedding begins with the rows that no reader has had. */
    public void release() {
        if (held) {
            held = false;
            decisions.startAt(
                    gauges.stream().mapToLong(InputLoadGauge::next).max().orElse(0));
        }
    }

    /** Whether any reader has a limit on its latency. */
    public boolean isAdaptive() {
        for (InputLoadGauge gauge : gauges) {
            if (gauge.isAdaptive()) {
                return true;
            }
        }
        return false;
    }

    /**
     * Settles what becomes of some rows, by writing it into their chances.
     *
     * @param losses makes the losses of the given rows
     */
    public void agree(long[] numbers, long[] times, double[] chances, Function<int[], List<Loss>> losses) {
        var shed = new int[numbers.length];
        synchronized (tallyOrder) {
            int count = decisions.agree(numbers, times, chances, shed);
            if (count > 0) {
                tally.accept(losses.apply(Arrays.copyOf(shed, count)));
            }
        }
        if (decisions.pageCount() > pagesAtLastSweep) {
            long finished =
                    gauges.stream().mapToLong(InputLoadGauge::finished).min().orElse(0);
            long watermark =
                    gauges.stream().mapToLong(InputLoadGauge::watermark).min().orElse(EventTime.END);
            decisions.forgetBefore(pins.get() > 0 ? 0 : finished, watermark);
            pagesAtLastSweep = decisions.pageCount();
        }
    }

    /** A reader has been saved, so until {@link #unpin}, the decisions that it has passed since are still needed. */
    public void pin() {
        pins.incrementAndGet();
    }

    public void unpin() {
        pins.decrementAndGet();
    }

    public void save(StateWriter out) {
        decisions.save(out);
    }

    /** Gives how many rows had been shed. */
    public long restore(StateReader in) {
        return decisions.restore(in);
    }

    void join(InputLoadGauge gauge) {
        gauges.add(gauge);
    }

    void leave(InputLoadGauge gauge) {
        gauges.remove(gauge);
    }

    long keptWithin(long from, long to) {
        return decisions.keptWithin(from, to);
    }

    /** The pressure on the reader that will take longest to get to a row, given how long that row has waited already. */
    double pressureAt(long number, long waitedNanos, long limitNanos) {
        double pressure = 0;
        for (InputLoadGauge gauge : gauges) {
            if (gauge.counts()) {
                double ahead = (double) decisions.keptWithin(gauge.finished(), number) * gauge.nanosPerSharedRow();
                pressure = Math.max(
                        pressure, Math.max(((double) waitedNanos + ahead) / (double) limitNanos, gauge.fullness()));
            }
        }
        return pressure;
    }

    /** The most that a row costs any reader; NaN if one has yet to show that. */
    double dearestRow() {
        double dearest = 0;
        for (InputLoadGauge gauge : gauges) {
            if (gauge.counts()) {
                dearest = Math.max(dearest, gauge.isMeasured() ? gauge.nanosPerSharedRow() : Double.NaN);
            }
        }
        return dearest;
    }
}
