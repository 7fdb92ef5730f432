package weir.completeness.evaluation;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.OperatorContext;
import weir.api.plan.Expression;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.api.window.Slicing;
import weir.api.window.WindowLookup;
import weir.completeness.scope.TablePeriods;
import weir.completeness.scope.TimePeriodExpression;
import weir.completeness.scope.TimePeriodSet;
import weir.support.rows.BoxedRow;

/** Finds where {@link TimePeriodSet} begin and end, by evaluating them at chosen times. */
final class TimePeriodBoundsFinder {
    static final Span NOTHING = new Span(0, 0);

    /** A value that stays the same for this long, which is over a century, is taken to stay so for good. */
    static final long FOR_GOOD = 1L << 42;

    /** The same for this many of its grains. */
    private static final int LONGEST_RUN = 1000;

    /** With more periods than this, a group's scope is not narrowed to its own. */
    private static final int MOST_PERIODS = 200_000;

    /** The years 1000 to 9999, which have four digits in every zone. */
    private static final Span CALENDAR = new Span(-30_610_000_000_000L, 253_402_000_000_000L);

    private static final BoxedRow TRUE = BoxedRow.ofValues(true);

    private record CompiledPeriod(
            TimePeriodExpression period, List<Evaluator> value, List<Evaluator> grains, List<Evaluator> namedTimes) {}

    private final TimePeriodSet periods;
    private final @Nullable Slicing slicing;
    private final List<CompiledPeriod> all;
    private final List<CompiledPeriod> keys;
    private final List<CompiledPeriod> filters;
    private @Nullable SpanLayout layout;

    /**
     * What follows from the span of the rows.
     *
     * @param wide that span with the periods at its ends in full, but for those of the keys
     * @param edges for each key, the same with its own periods
     * @param byKeys from the first time to the last that has each value of the keys, if that is known
     */
    private record SpanLayout(Span rows, Span wide, List<Span> edges, Optional<Map<BoxedRow, Span>> byKeys) {}

    TimePeriodBoundsFinder(TimePeriodSet periods, OperatorContext context) {
        this.periods = periods;
        slicing = periods.window() == null ? null : WindowLookup.of(context).slicing(periods.window());
        Function<List<Expression>, List<Evaluator>> compile =
                expressions -> NullOnErrorEvaluator.compile(expressions, periods.times(), context);
        all = periods.each().stream()
                .map(period -> new CompiledPeriod(
                        period,
                        compile.apply(List.of(period.value())),
                        compile.apply(period.grains()),
                        compile.apply(period.namedTimes())))
                .toList();
        keys = all.stream().filter(each -> each.period.pinned() != null).toList();
        filters = all.stream()
                .filter(each -> each.period.use() == TimePeriodExpression.PeriodUse.FILTER)
                .toList();
    }

    /** The times of a result's own periods, which may lie beyond the rows. Empty if they cannot be told from the others. */
    Optional<Span> own(Span rows, Function<List<String>, BoxedRow> pinned) {
        return layoutFor(rows).byKeys.map(spans -> spans.getOrDefault(keysOf(pinned), NOTHING));
    }

    /** The span of the rows, with those periods at its ends in full that may have a say in a result. */
    Span widened(Span rows, Function<List<String>, BoxedRow> pinned) {
        SpanLayout known = layoutFor(rows);
        Span span = known.wide;
        for (int key = 0; key < keys.size() && !isEmpty(rows); key++) {
            BoxedRow own = keysOf(pinned).select(new int[] {key});
            List<Evaluator> value = keys.get(key).value;
            Span edges = known.edges.get(key);
            boolean isDate = keys.get(key).period.use() == TimePeriodExpression.PeriodUse.DATE;
            BoxedRow first = at(value, rows.start());
            BoxedRow last = at(value, rows.end() - 1);
            boolean isUnknown = isDate && !isSpeltAlike(own, first);
            boolean mayBeFirst = isUnknown || (isDate ? own.compareTo(first) <= 0 : own.equals(first));
            boolean mayBeLast = isUnknown || (isDate ? own.compareTo(last) >= 0 : own.equals(last));
            span = hull(
                    span, new Span(mayBeFirst ? edges.start() : rows.start(), mayBeLast ? edges.end() : rows.end()));
        }
        return span;
    }

    /** Whether two values differ in nothing but their digits. */
    private static boolean isSpeltAlike(BoxedRow one, BoxedRow other) {
        return String.valueOf(one.get(0))
                .replaceAll("\\d", "0")
                .equals(String.valueOf(other.get(0)).replaceAll("\\d", "0"));
    }

    private BoxedRow keysOf(Function<List<String>, BoxedRow> pinned) {
        return keys.isEmpty()
                ? BoxedRow.EMPTY
                : pinned.apply(keys.stream()
                        .map(key -> Objects.requireNonNull(key.period.pinned()))
                        .toList());
    }

    private SpanLayout layoutFor(Span rows) {
        if (layout == null || !layout.rows.equals(rows)) {
            Span wide = all.stream()
                    .filter(each -> each.period.pinned() == null)
                    .map(each -> inFull(each, rows))
                    .reduce(rows, TimePeriodBoundsFinder::hull);
            List<Span> edges = keys.stream().map(key -> inFull(key, rows)).toList();
            layout = new SpanLayout(
                    rows, wide, edges, byKeys(edges.stream().reduce(wide, TimePeriodBoundsFinder::hull)));
        }
        return layout;
    }

    private Span inFull(CompiledPeriod period, Span rows) {
        long start = isEmpty(rows) ? EventTime.END : rows.start() - beyond(period, rows.start(), -1);
        long end = isEmpty(rows) ? EventTime.BEGINNING : rows.end() + beyond(period, rows.end() - 1, 1);
        Span range = range();
        for (Evaluator named : period.namedTimes) {
            long time = firstTrue(List.of(named), range, isEmpty(rows) ? 0 : rows.start());
            if (time > range.start() + 1 && time < range.end() && changesAt(named, time)) {
                start = Math.min(start, time);
                end = Math.max(end, time);
            }
        }
        return start < end ? new Span(start, end) : NOTHING;
    }

    /** How far the period that holds a time goes on in a direction. One that has no end goes as far as its grain. */
    private long beyond(CompiledPeriod period, long time, int direction) {
        BoxedRow value = at(period.value, time);
        boolean isGroup = period.period.use() == TimePeriodExpression.PeriodUse.GROUP
                || period.period.use() == TimePeriodExpression.PeriodUse.DATE;
        if (!isGroup && !value.equals(TRUE)) {
            return 0;
        }
        if (period.grains.isEmpty()) {
            return sameFor(period.value, time, direction, 1) % FOR_GOOD;
        }
        long grain = period.grains.stream()
                .mapToLong(each -> sameFor(List.of(each), time, direction, 1) % FOR_GOOD)
                .max()
                .orElse(0);
        long distance = 0;
        long length = 1;
        for (int step = 0; step < LONGEST_RUN && distance < FOR_GOOD; step++) {
            if (!at(period.value, time + direction * distance).equals(value)) {
                return Math.max(distance - 1, isGroup ? grain : 0);
            }
            length = sameFor(period.grains, time + direction * distance, direction, length) + 1;
            distance += length;
        }
        return grain;
    }

    private Optional<Map<BoxedRow, Span>> byKeys(Span span) {
        List<CompiledPeriod> known =
                Stream.concat(keys.stream(), filters.stream()).toList();
        if (known.isEmpty() || known.stream().anyMatch(each -> each.grains.isEmpty())) {
            return Optional.empty();
        }
        List<Evaluator> grains =
                known.stream().flatMap(each -> each.grains.stream()).toList();
        List<Evaluator> values =
                keys.stream().flatMap(key -> key.value.stream()).toList();
        var spans = new HashMap<BoxedRow, Span>();
        long length = 1;
        long time = span.start();
        for (int count = 0; count < MOST_PERIODS && time < span.end(); count++) {
            length = sameFor(grains, time, 1, length) + 1;
            var period = new Span(time, Math.min(time + length, span.end()));
            if (filters.stream().allMatch(test -> at(test.value, period.start()).equals(TRUE))) {
                spans.merge(at(values, time), period, TimePeriodBoundsFinder::hull);
            }
            time = period.end();
        }
        return time < span.end() ? Optional.empty() : Optional.of(spans);
    }

    /**
     * For how far from a time some values stay the same, up to {@link #FOR_GOOD}.
     *
     * @param guess the likely distance of the first time at which they do not
     */
    long sameFor(List<Evaluator> values, long time, int direction, long guess) {
        BoxedRow first = at(values, time);
        long same = guess > 1 && at(values, time + direction * (guess - 1)).equals(first) ? guess - 1 : 0;
        long other = same > 0 ? guess : Math.max(1, guess - 1);
        while (at(values, time + direction * other).equals(first)) {
            if (other >= FOR_GOOD) {
                return FOR_GOOD;
            }
            same = other;
            other *= 2;
        }
        while (other - same > 1) {
            long middle = (same + other) / 2;
            if (at(values, time + direction * middle).equals(first)) {
                same = middle;
            } else {
                other = middle;
            }
        }
        return Math.min(same, FOR_GOOD);
    }

    /** @param usual a time for which it has a value. Far from that it may overflow, and then counts as it would if it could go on */
    private long firstTrue(List<Evaluator> rising, Span range, long usual) {
        long before = range.start();
        long from = range.end();
        while (from - before > 1) {
            long middle = before + (from - before) / 2;
            BoxedRow value = at(rising, middle);
            if (value.hasNull() ? middle > usual : value.equals(TRUE)) {
                from = middle;
            } else {
                before = middle;
            }
        }
        return from;
    }

    private boolean changesAt(Evaluator condition, long time) {
        return !at(List.of(condition), time - 1).hasNull()
                && !at(List.of(condition), time).hasNull();
    }

    private BoxedRow at(List<Evaluator> values, long time) {
        return values.isEmpty()
                ? BoxedRow.EMPTY
                : BoxedRow.of(Evaluator.evaluateAll(values, Batch.at(time, columnsAt(new long[] {time}), 1)), 0);
    }

    /** The columns that the periods read. */
    Schema columns() {
        return periods.times();
    }

    /** Their values at some times. A window's bounds at a time are those of the next window to end. */
    List<Column> columnsAt(long[] times) {
        List<Type> types = periods.times().types();
        Slicing windows = slicing;
        return IntStream.range(0, types.size())
                .<Column>mapToObj(column -> new LongColumn(
                        types.get(column),
                        windows == null
                                ? times
                                : LongStream.of(times)
                                        .mapToObj(windows::windowEndingAfter)
                                        .mapToLong(window ->
                                                (column == 0 ? window.start() : window.end()) - windows.shift())
                                        .toArray(),
                        null))
                .toList();
    }

    List<TablePeriods> tablePeriods() {
        return periods.tables();
    }

    /** The times among which a named one is looked for. */
    Span range() {
        return periods.times().types().get(0) == Type.TIMESTAMP
                ? CALENDAR
                : new Span(-EventTime.LIMIT, EventTime.LIMIT);
    }

    /** Whether a result's {@link #own} periods are one stretch of time, which no other period can widen. */
    boolean pinsOneStretch() {
        return keys.stream().anyMatch(key -> key.period.pinsOneStretch());
    }

    static boolean isEmpty(Span span) {
        return span.start() >= span.end();
    }

    static Span hull(Span one, Span other) {
        return isEmpty(one)
                ? other
                : isEmpty(other)
                        ? one
                        : new Span(Math.min(one.start(), other.start()), Math.max(one.end(), other.end()));
    }
}
