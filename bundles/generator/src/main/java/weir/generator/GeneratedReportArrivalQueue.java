package weir.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;

/** The reports in the order in which they arrive. */
final class GeneratedReportArrivalQueue {
    /** Bounds the work of a call while all devices are out. */
    private static final int MOST_LOST_AT_ONCE = 1 << 20;

    private final GeneratorOptions options;
    private final long length;
    private final PriorityQueue<GeneratedDeviceReport> underWay = new PriorityQueue<>();
    private GeneratedDeviceReport last;
    private long beat;
    private int device;

    /** Goes on after a report, by making again all that could still have been under way then. */
    GeneratedReportArrivalQueue(GeneratorOptions options, GeneratedDeviceReport last) {
        this.options = options;
        this.last = last;
        length = options.length().orElse(Long.MAX_VALUE);
        beat = Math.max(0, last.arrival() - options.disorder()) / options.every();
    }

    GeneratedDeviceReport last() {
        return last;
    }

    boolean hasEnded() {
        return underWay.isEmpty() && nextBeat() == Long.MAX_VALUE;
    }

    /** Whether all that arrives by a time has been taken. */
    boolean hasReached(long elapsed) {
        return nextBeat() > elapsed && (underWay.isEmpty() || underWay.element().arrival() > elapsed);
    }

    /** The next of those that have arrived so many milliseconds after the start. */
    List<GeneratedDeviceReport> take(int most, long elapsed) {
        var taken = new ArrayList<GeneratedDeviceReport>();
        int lost = 0;
        while (taken.size() < most && lost < MOST_LOST_AT_ONCE && !hasEnded() && !hasReached(elapsed)) {
            if (!underWay.isEmpty() && underWay.element().arrival() <= nextBeat()) {
                last = underWay.remove();
                taken.add(last);
            } else if (!send()) {
                lost++;
            }
        }
        return taken;
    }

    private long nextBeat() {
        long elapsed = beat * options.every();
        return elapsed < length ? elapsed : Long.MAX_VALUE;
    }

    private boolean send() {
        Optional<GeneratedDeviceReport> report = options.report(device, beat).filter(made -> made.compareTo(last) > 0);
        report.ifPresent(underWay::add);
        if (++device == options.devices()) {
            device = 0;
            beat++;
        }
        return report.isPresent();
    }
}
