package weir.completeness.evaluation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import weir.api.algebra.WindowCall;
import weir.api.operator.OperatorContext;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.api.window.Slicing;
import weir.api.window.WindowLookup;
import weir.completeness.scope.LabelScope;
import weir.completeness.scope.ScopeTimeRangeMapping;
import weir.completeness.scope.TimePeriodExpression;

/** Applies a part's time rules. */
public final class ScopeTimeMappingEvaluator {
    private static final Span NOTHING = TimePeriodBoundsFinder.NOTHING;

    private final LabelScope.StreamScope part;
    private final List<LabelLookbackTracker> trackers;
    private final Map<ScopeTimeRangeMapping, Slicing> slicings = new HashMap<>();
    private final boolean whole;
    private final boolean readsTrackers;
    private final List<ScopeTimeRangeMapping> rulesAhead;
    private final List<TimePeriodBoundsFinder> periods;

    /** The look-backs of a result that speaks of periods, where its own cannot be told from the others. */
    private final List<ScopeTimeRangeMapping> readBackBy;

    private final List<TablePeriodBoundsFinder> tablePeriods = new ArrayList<>();
    private long lastTime = EventTime.END;
    private Span lastSpan = NOTHING;

    /** One for a scope that reads neither lookbacks nor tables. */
    public ScopeTimeMappingEvaluator(LabelScope.StreamScope part, OperatorContext context) {
        this(part, List.of(), List.of(), context);
    }

    ScopeTimeMappingEvaluator(
            LabelScope.StreamScope part,
            List<LabelLookbackTracker> trackers,
            List<TablePeriodBoundsFinder.TableRows> tables,
            OperatorContext context) {
        this.part = part;
        this.trackers = trackers;
        for (ScopeTimeRangeMapping rule : part.rules()) {
            WindowCall window = rule.window();
            if (window != null) {
                slicings.put(rule, WindowLookup.of(context).slicing(window));
            }
        }
        whole = part.rules().stream().anyMatch(rule -> rule.kind() == ScopeTimeRangeMapping.SpanChange.WHOLE);
        readsTrackers = part.rules().stream().anyMatch(ScopeTimeRangeMapping::hasInput);
        rulesAhead =
                part.rules().stream().filter(ScopeTimeRangeMapping::looksAhead).toList();
        periods = part.rules().stream()
                .flatMap(rule -> rule.periods().stream())
                .map(each -> new TimePeriodBoundsFinder(each, context))
                .toList();
        for (TimePeriodBoundsFinder times : periods) {
            times.tablePeriods().stream()
                    .filter(named -> named.input() < tables.size())
                    .forEach(named -> tablePeriods.add(
                            new TablePeriodBoundsFinder(named, times, tables.get(named.input()), context)));
        }
        boolean ofPeriods = part.rules().stream()
                .flatMap(rule -> rule.periods().stream())
                .flatMap(each -> each.each().stream())
                .anyMatch(TimePeriodExpression::narrows);
        readBackBy = part.rules().stream()
                .filter(rule -> ofPeriods && rule.readsOtherTimes())
                .toList();
    }

    /** Whether the span is that of the whole input, so that all of it must have been read. */
    boolean isWhole() {
        return whole;
    }

    /** Whether the spans of successive results may be nearly the same. */
    boolean slides() {
        return slicings.isEmpty() && !whole && rulesAhead.isEmpty();
    }

    boolean looksAhead() {
        return !rulesAhead.isEmpty();
    }

    /** No span of a result up to a time has a later time than this. It may still rise until the watermark has passed it. */
    long latestRead(long time) {
        long latest = time;
        for (ScopeTimeRangeMapping rule : rulesAhead) {
            latest = rule.hasInput() ? tracker(rule).latestReadBy(latest) : EventTime.plus(latest, rule.amount());
        }
        return latest;
    }

    public Span spanFor(long time, LabelledResultRowValues row) {
        if (time != lastTime || readsTrackers) {
            lastTime = time;
            lastSpan = follow(new Span(time, time + 1), part.rules(), row);
        }
        return lastSpan;
    }

    private Span follow(Span asked, List<ScopeTimeRangeMapping> rules, LabelledResultRowValues row) {
        Span span = asked;
        for (int index = 0; index < rules.size(); index++) {
            ScopeTimeRangeMapping rule = rules.get(index);
            if (isPastFirstInstant(rule, span.start())) {
                return NOTHING;
            }
            span = switch (rule.kind()) {
                case WINDOWS -> windowsEndingIn(slicing(rule), span);
                case LOOKBACK -> from(tracker(rule).reach(row.keyIn(tracker(rule)), span), span);
                case AHEAD ->
                    span.start() < span.end() ? between(span.start(), EventTime.plus(span.end(), rule.amount())) : span;
                case LOOKAHEAD -> between(span.start(), tracker(rule).reachAhead(row.keyIn(tracker(rule)), span));
                default -> from(startBelow(rule, span.start()), span);
            };
        }
        return between(Math.max(span.start(), part.from()), Math.min(span.end(), part.to()));
    }

    /** The span of a result of the whole input, with the periods that tables name for it. */
    Span wholeSpan(Optional<Span> rows, LabelledResultRowValues row) {
        Span all = allRows(rows);
        Span span = spanOfPeriods(all, row);
        if (tablePeriods.isEmpty()) {
            return span;
        }
        boolean isOneStretch = part.rules().get(0).kind() == ScopeTimeRangeMapping.SpanChange.WHOLE
                && periods.stream()
                        .anyMatch(each -> each.pinsOneStretch()
                                && each.own(all, row::valuesOf).isPresent());
        List<TablePeriodBoundsFinder.Bounds> named =
                tablePeriods.stream().map(table -> table.boundsOf(all, row)).toList();
        for (int index = 0; index < named.size() && !isOneStretch; index++) {
            Span wide = named.get(index).widen(span);
            span = TimePeriodBoundsFinder.isEmpty(wide)
                    ? span
                    : follow(
                            withWindowsInFull(wide),
                            part.rules().stream()
                                    .filter(ScopeTimeRangeMapping::readsOtherTimes)
                                    .toList(),
                            row);
        }
        for (TablePeriodBoundsFinder.Bounds bounds : named) {
            span = between(
                    Math.max(span.start(), bounds.limits().start()),
                    Math.min(span.end(), bounds.limits().end()));
        }
        return TimePeriodBoundsFinder.isEmpty(span) ? NOTHING : span;
    }

    /** That of its own periods and all that their rows read, or else that of all the rows. */
    private Span spanOfPeriods(Span all, LabelledResultRowValues row) {
        Span span = all;
        for (int index = periods.size() - 1; index >= 0; index--) {
            Optional<Span> own = part.rules().get(0).kind() == ScopeTimeRangeMapping.SpanChange.WHOLE
                    ? periods.get(index).own(span, row::valuesOf)
                    : Optional.empty();
            if (own.isPresent()) {
                return TimePeriodBoundsFinder.isEmpty(own.get())
                        ? NOTHING
                        : follow(own.get(), part.rules().subList(1, part.rules().size()), row);
            }
            Span wide = periods.get(index).widened(span, row::valuesOf);
            span = wide.equals(span) ? span : follow(withWindowsInFull(wide), List.of(), row);
        }
        return readBackBy.isEmpty() || TimePeriodBoundsFinder.isEmpty(span) ? span : follow(span, readBackBy, row);
    }

    private Span withWindowsInFull(Span rows) {
        Span span = rows;
        for (ScopeTimeRangeMapping rule : part.rules()) {
            if (rule.kind() == ScopeTimeRangeMapping.SpanChange.WINDOWS) {
                span = windowsOverlapping(slicing(rule), span);
            }
        }
        return span;
    }

    /** From the first row to the last, with the inner windows at the ends in full. WHERE may set either end. */
    private Span allRows(Optional<Span> rows) {
        Span span = rows.map(this::withWindowsInFull).orElse(null);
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
        for (ScopeTimeRangeMapping rule : part.rules()) {
            if (rule.hasInput()) {
                tracker(rule).forgetBefore(start);
            }
            if (isPastFirstInstant(rule, start)) {
                return time;
            }
            start = startBelow(rule, start);
        }
        return start;
    }

    private boolean isPastFirstInstant(ScopeTimeRangeMapping rule, long time) {
        return rule.kind() == ScopeTimeRangeMapping.SpanChange.FIRST_INSTANT
                && tracker(rule).hasRowBefore(time);
    }

    private long startBelow(ScopeTimeRangeMapping rule, long start) {
        if (start == EventTime.BEGINNING) {
            return start;
        }
        return switch (rule.kind()) {
            case WINDOWS -> slicing(rule).windowEndingAfter(start).start();
            case PREVIOUS_STEP -> lastEndingBy(slicing(rule), start).end() - 1;
            case BACK -> start - rule.amount() < -EventTime.LIMIT ? EventTime.BEGINNING : start - rule.amount();
            case AHEAD, LOOKAHEAD -> start;
            case LOOKBACK, FIRST_INSTANT, EVER, WHOLE -> EventTime.BEGINNING;
        };
    }

    private static Span windowsEndingIn(Slicing slicing, Span span) {
        long start = span.start() == EventTime.BEGINNING
                ? span.start()
                : slicing.windowEndingAfter(span.start()).start();
        if (span.end() == EventTime.END) {
            return between(start, span.end());
        }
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

    private Slicing slicing(ScopeTimeRangeMapping rule) {
        return Objects.requireNonNull(slicings.get(rule));
    }

    private LabelLookbackTracker tracker(ScopeTimeRangeMapping rule) {
        return trackers.get((int) rule.amount());
    }

    private static Span from(long start, Span span) {
        return between(start, span.end());
    }

    private static Span between(long start, long end) {
        return new Span(start, Math.max(start, end));
    }
}
