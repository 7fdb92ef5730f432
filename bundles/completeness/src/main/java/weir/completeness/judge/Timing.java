package weir.completeness.judge;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import weir.api.algebra.WindowCall;
import weir.api.held.Row;
import weir.api.operator.OperatorContext;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.api.window.Slicing;
import weir.completeness.scope.Scope;
import weir.completeness.scope.TimeRule;

/** Applies a part's time rules. */
public final class Timing {
    private static final Span NOTHING = new Span(0, 0);

    private final Scope.Part part;
    private final List<Trail> trails;
    private final Map<TimeRule, Slicing> slicings = new HashMap<>();
    private final boolean whole;
    private long lastTime = EventTime.END;
    private Span lastSpan = NOTHING;

    public Timing(Scope.Part part, List<Trail> trails, OperatorContext context) {
        this.part = part;
        this.trails = trails;
        for (TimeRule rule : part.rules()) {
            WindowCall window = rule.window();
            if (window != null) {
                slicings.put(rule, context.slicing(window));
            }
        }
        whole = part.rules().stream().anyMatch(rule -> rule.kind() == TimeRule.Kind.WHOLE);
    }

    /** Whether the span is that of the whole input, so that all of it must have been read. */
    boolean isWhole() {
        return whole;
    }

    /** @param pinned gives the result's values of some of its columns */
    public Span spanFor(long time, Function<List<String>, Row> pinned) {
        if (time != lastTime || !trails.isEmpty()) {
            lastTime = time;
            lastSpan = follow(time, pinned);
        }
        return lastSpan;
    }

    private Span follow(long time, Function<List<String>, Row> pinned) {
        var span = new Span(time, time + 1);
        for (TimeRule rule : part.rules()) {
            if (isPastFirstInstant(rule, span.start())) {
                return NOTHING;
            }
            span = switch (rule.kind()) {
                case WINDOWS -> windowsEndingIn(slicing(rule), span);
                case LOOKBACK -> from(trail(rule).reach(pinned.apply(trail(rule).pinned()), span), span);
                default -> from(startBelow(rule, span.start()), span);
            };
        }
        return between(Math.max(span.start(), part.from()), Math.min(span.end(), part.to()));
    }

    /** The span of the whole input, with the inner windows at its ends in full. WHERE may set either end. */
    Span wholeSpan(Optional<Span> rows) {
        Span span = rows.orElse(null);
        for (TimeRule rule : part.rules()) {
            if (span != null && rule.kind() == TimeRule.Kind.WINDOWS) {
                span = windowsOverlapping(slicing(rule), span);
            }
        }
        boolean bounded = part.from() != EventTime.BEGINNING && part.to() != EventTime.END;
        if (span == null) {
            return bounded ? between(part.from(), part.to()) : NOTHING;
        }
        return between(
                part.from() == EventTime.BEGINNING ? span.start() : part.from(),
                part.to() == EventTime.END ? span.end() : part.to());
    }

    /** The earliest time that a result from a time on may ask about. The trails forget what it will not. */
    public long horizon(long time) {
        long start = time;
        for (TimeRule rule : part.rules()) {
            if (rule.kind() == TimeRule.Kind.LOOKBACK || rule.kind() == TimeRule.Kind.FIRST_INSTANT) {
                trail(rule).forgetBefore(start);
            }
            if (isPastFirstInstant(rule, start)) {
                return time;
            }
            start = startBelow(rule, start);
        }
        return start;
    }

    private boolean isPastFirstInstant(TimeRule rule, long time) {
        return rule.kind() == TimeRule.Kind.FIRST_INSTANT
                && trail(rule).reach(Row.EMPTY, new Span(time, time)) != EventTime.BEGINNING;
    }

    private long startBelow(TimeRule rule, long start) {
        if (start == EventTime.BEGINNING) {
            return start;
        }
        return switch (rule.kind()) {
            case WINDOWS -> slicing(rule).windowEndingAfter(start).start();
            case PREVIOUS_STEP -> lastEndingBy(slicing(rule), start).end() - 1;
            case BACK -> start - rule.amount() < -EventTime.LIMIT ? EventTime.BEGINNING : start - rule.amount();
            case LOOKBACK, FIRST_INSTANT, EVER, WHOLE -> EventTime.BEGINNING;
        };
    }

    private static Span windowsEndingIn(Slicing slicing, Span span) {
        long start = span.start() == EventTime.BEGINNING
                ? span.start()
                : slicing.windowEndingAfter(span.start()).start();
        Span last = lastEndingBy(slicing, span.end());
        return last.end() <= span.start() ? new Span(span.start(), span.start()) : between(start, last.end());
    }

    private static Span windowsOverlapping(Slicing slicing, Span span) {
        long end = span.end();
        for (Span window = slicing.windowEndingAfter(end - 1);
                window.start() < span.end();
                window = slicing.windowEndingAfter(window.end())) {
            end = window.end();
        }
        return new Span(
                Math.min(span.start(), slicing.windowEndingAfter(span.start()).start()), end);
    }

    private static Span lastEndingBy(Slicing slicing, long time) {
        long back = 1;
        while (slicing.windowEndingAfter(time - back).end() > time) {
            back *= 2;
        }
        Span last = slicing.windowEndingAfter(time - back);
        for (Span next = last; next.end() <= time; next = slicing.windowEndingAfter(next.end())) {
            last = next;
        }
        return last;
    }

    private Slicing slicing(TimeRule rule) {
        return Objects.requireNonNull(slicings.get(rule));
    }

    private Trail trail(TimeRule rule) {
        return trails.get((int) rule.amount());
    }

    private static Span from(long start, Span span) {
        return between(start, span.end());
    }

    private static Span between(long start, long end) {
        return new Span(start, Math.max(start, end));
    }
}
