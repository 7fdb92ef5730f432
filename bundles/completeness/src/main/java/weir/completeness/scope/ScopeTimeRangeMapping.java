package weir.completeness.scope;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.WindowCall;
import weir.api.plan.CommonParameters;
import weir.api.plan.Parameters;
import weir.api.time.EventTime;

/**
 * Turns the event times that matter above a step into those that matter below it.
 *
 * @param amount for {@link SpanChange#BACK} and {@link SpanChange#AHEAD} a length; for {@link SpanChange#LOOKBACK} and {@link SpanChange#LOOKAHEAD} the number of a {@link LabelLookbackInput}
 * @param periods for {@link SpanChange#WHOLE}, those by which rows are grouped and tested, outermost first
 */
public record ScopeTimeRangeMapping(
        SpanChange kind, long amount, @Nullable WindowCall window, List<TimePeriodSet> periods) {
    /** What it does to a span. */
    public enum SpanChange {
        /** The times in the windows whose results lie in it. */
        WINDOWS,
        /** Back to the result of the window before. */
        PREVIOUS_STEP,
        BACK,
        /** Back to the earliest row that its rows read. */
        LOOKBACK,
        /** To all earlier time if the span starts by the first row of the lookback of this number, and else to no time at all. */
        FIRST_INSTANT,
        /** On by a length. */
        AHEAD,
        /** On to the latest row that its rows read. */
        LOOKAHEAD,
        /** Back without bound, since a row could be missing even before the first. */
        EVER,
        /** From the stream's first row to its last, whatever it was, or as its periods say. */
        WHOLE
    }

    public static final ScopeTimeRangeMapping EVER = new ScopeTimeRangeMapping(SpanChange.EVER, 0, null);
    static final ScopeTimeRangeMapping WHOLE = new ScopeTimeRangeMapping(SpanChange.WHOLE, 0, null);

    ScopeTimeRangeMapping(SpanChange kind, long amount, @Nullable WindowCall window) {
        this(kind, amount, window, List.of());
    }

    static ScopeTimeRangeMapping back(long length) {
        return length == EventTime.END ? EVER : new ScopeTimeRangeMapping(SpanChange.BACK, length, null);
    }

    /** Whether rows have a say in those of other times. */
    public boolean readsOtherTimes() {
        return kind == SpanChange.BACK || kind == SpanChange.LOOKBACK || kind == SpanChange.EVER || looksAhead();
    }

    public boolean looksAhead() {
        return kind == SpanChange.AHEAD || kind == SpanChange.LOOKAHEAD;
    }

    /** Whether its amount is the number of a {@link LabelLookbackInput}. */
    public boolean hasInput() {
        return kind == SpanChange.LOOKBACK || kind == SpanChange.LOOKAHEAD || kind == SpanChange.FIRST_INSTANT;
    }

    ScopeTimeRangeMapping with(TimePeriodSet more) {
        return new ScopeTimeRangeMapping(
                kind,
                amount,
                window,
                Stream.concat(periods.stream(), Stream.of(more)).toList());
    }

    /** For a step that does not read the tables of its scope. */
    public ScopeTimeRangeMapping withoutTables() {
        return new ScopeTimeRangeMapping(
                kind,
                amount,
                window,
                periods.stream()
                        .map(set -> new TimePeriodSet(set.times(), set.window(), set.each(), List.of()))
                        .filter(set -> !set.isEmpty())
                        .toList());
    }

    Parameters parameters() {
        Parameters parameters = Parameters.NONE
                .with("kind", kind.name())
                .with("amount", amount)
                .with(
                        CommonParameters.STATELESS,
                        periods.isEmpty()
                                ? null
                                : periods.stream()
                                        .map(TimePeriodSet::parameters)
                                        .toList());
        return window == null
                ? parameters
                : parameters.with("window", window.name()).with("arguments", window.arguments());
    }

    static ScopeTimeRangeMapping of(Parameters parameters) {
        WindowCall window = parameters.has("window")
                ? new WindowCall(parameters.text("window"), parameters.get("arguments", Parameters.class))
                : null;
        return new ScopeTimeRangeMapping(
                SpanChange.valueOf(parameters.text("kind")),
                parameters.integer("amount"),
                window,
                parameters.list(CommonParameters.STATELESS, Parameters.class).stream()
                        .map(TimePeriodSet::of)
                        .toList());
    }
}
