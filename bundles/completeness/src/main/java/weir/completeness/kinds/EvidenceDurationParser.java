package weir.completeness.kinds;

import java.util.Optional;
import weir.api.algebra.Scan;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.time.TimeAmount;

/** Reads the durations in options and rosters. */
public final class EvidenceDurationParser {
    private EvidenceDurationParser() {}

    /** A duration in the stream's own measure of time, if the text is one that has a fixed length. */
    static Optional<Long> parse(String text, Scan stream) {
        return TimeAmount.parse(text).flatMap(amount -> of(amount, stream));
    }

    public static Optional<Long> of(TimeAmount amount, Scan stream) {
        boolean fits = amount.unit() != TimeAmount.Unit.MONTH
                && (amount.amount() == 0 || (amount.unit() == TimeAmount.Unit.TICK) == stream.hasLogicalTime());
        return fits ? Optional.of(amount.length()) : Optional.empty();
    }

    static long of(Options options, Parameter option, Scan stream) {
        return parse(options.text(option), stream).orElseThrow(() -> options.wrong(option, example(stream)));
    }

    public static String example(Scan stream) {
        return stream.hasLogicalTime() ? "a number of ticks" : "a fixed duration, such as '15 minutes'";
    }
}
