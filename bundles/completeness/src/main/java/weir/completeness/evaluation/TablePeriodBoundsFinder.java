package weir.completeness.evaluation;

import static weir.completeness.evaluation.TimePeriodBoundsFinder.NOTHING;
import static weir.completeness.evaluation.TimePeriodBoundsFinder.hull;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Schema;
import weir.api.function.Evaluator;
import weir.api.operator.OperatorContext;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.scope.TablePeriods;
import weir.support.keys.KeyIndex;
import weir.support.rows.BoxedRow;
import weir.support.rows.RowBuffer;

/** Finds where {@link TablePeriods} begin and end, by evaluating them for all the table's rows at once. */
final class TablePeriodBoundsFinder {
    private static final Span ALL_TIME = new Span(EventTime.BEGINNING, EventTime.END);
    private static final long DAY = 86_400_000;

    /** A recurring period that goes on for this many grains, and for over a day, has no end. */
    private static final int LONGEST_RUN = 1500;

    private final TablePeriods periods;
    private final TimePeriodBoundsFinder times;
    private final RowBuffer table;
    private final Schema columns;
    private final List<Evaluator> pins;
    private final Evaluator filter;
    private final List<Evaluator> namedTimes;
    private final Evaluator limits;
    private final List<Evaluator> recurring;
    private final List<Evaluator> grains;
    private KeyIndex groups = new KeyIndex(List.of());
    private Bounds[] boundsOfGroups = {};
    private Span knownForRows = NOTHING;
    private int knownForSize = -1;

    /**
     * @param named from the first time to the last that the table's rows name. It may be a single time, of no length
     * @param limits the only times at which a row of the stream has a say
     */
    record Bounds(Span named, Span limits) {
        static final Bounds NONE = new Bounds(new Span(EventTime.END, EventTime.BEGINNING), ALL_TIME);

        Bounds plus(Bounds other) {
            return new Bounds(outermost(named, other.named), outermost(limits, other.limits));
        }

        /** A span with the named times. */
        Span widen(Span span) {
            return TimePeriodBoundsFinder.isEmpty(span) ? hull(NOTHING, named) : outermost(span, named);
        }

        private static Span outermost(Span one, Span other) {
            return new Span(Math.min(one.start(), other.start()), Math.max(one.end(), other.end()));
        }
    }

    /** @param rows all that the table has held so far */
    record TableRows(Schema columns, RowBuffer rows) {}

    TablePeriodBoundsFinder(
            TablePeriods periods, TimePeriodBoundsFinder times, TableRows table, OperatorContext context) {
        this.periods = periods;
        this.times = times;
        this.table = table.rows();
        columns = table.columns();
        Schema both = columns.plus(times.columns());
        pins = NullOnErrorEvaluator.compile(pinExpressions(), columns, context);
        filter = NullOnErrorEvaluator.compile(
                        List.of(Expression.allOf(periods.rows().conditions())), columns, context)
                .get(0);
        namedTimes = NullOnErrorEvaluator.compile(periods.namedTimes(), both, context);
        limits = NullOnErrorEvaluator.compile(List.of(Expression.allOf(periods.limits())), both, context)
                .get(0);
        recurring = NullOnErrorEvaluator.compile(periods.recurring(), both, context);
        grains = NullOnErrorEvaluator.compile(periods.grains(), times.columns(), context);
    }

    /** Those of the table's rows that matter to a result, where the stream's rows have a span. */
    Bounds boundsOf(Span rows, LabelledResultRowValues result) {
        if (knownForSize != table.size() || !knownForRows.equals(rows)) {
            findAll(rows);
            knownForSize = table.size();
            knownForRows = rows;
        }
        BoxedRow pinned = result.valuesOf(
                periods.rows().pins().stream().map(Assignment::name).toList());
        int group = groups.find(
                        BoxedRow.toColumns(
                                pinExpressions().stream().map(Expression::type).toList(), List.of(pinned)),
                        1)[0];
        return group == KeyIndex.ABSENT || group >= boundsOfGroups.length ? Bounds.NONE : boundsOfGroups[group];
    }

    private List<Expression> pinExpressions() {
        return periods.rows().pins().stream().map(Assignment::expression).toList();
    }

    private void findAll(Span rows) {
        groups = new KeyIndex(pinExpressions().stream().map(Expression::type).toList());
        Batch chosen = chosen(table.rows());
        int[] groupOfRow = groupsOf(chosen);
        int[] unmatched = periods.mayBeNull()
                ? groupsOf(chosen(
                        Batch.at(0, BoxedRow.toColumns(columns.types(), List.of(BoxedRow.ofNulls(columns.size()))), 1)))
                : new int[0];
        boundsOfGroups = new Bounds[groups.size()];
        Arrays.fill(boundsOfGroups, new Bounds(Bounds.NONE.named, Bounds.NONE.named));
        if (!chosen.isEmpty()) {
            addNamedTimes(chosen, groupOfRow, TimePeriodBoundsFinder.isEmpty(rows) ? 0 : rows.start());
        }
        for (int group : unmatched) {
            add(group, Bounds.NONE);
        }
        for (int test = 0; test < recurring.size() && !TimePeriodBoundsFinder.isEmpty(rows); test++) {
            addRuns(recurring.get(test), chosen, groupOfRow, rows.start(), -1);
            addRuns(recurring.get(test), chosen, groupOfRow, rows.end() - 1, 1);
        }
    }

    private Batch chosen(Batch rows) {
        return rows.isEmpty() ? rows : rows.where((BooleanColumn) filter.evaluate(rows));
    }

    private int[] groupsOf(Batch rows) {
        return rows.isEmpty() ? new int[0] : groups.add(Evaluator.evaluateAll(pins, rows), rows.size());
    }

    /** The limits stay the same before a row's first named time and from its last on, so one look at each side shows an open end. */
    private void addNamedTimes(Batch rows, int[] groupOfRow, long usual) {
        long[] first = filled(rows, EventTime.END);
        long[] last = filled(rows, EventTime.BEGINNING);
        for (Evaluator named : namedTimes) {
            long[] edges = firstTrue(named, rows, usual);
            BooleanColumn before =
                    at(named, rows, Arrays.stream(edges).map(edge -> edge - 1).toArray());
            BooleanColumn after = at(named, rows, edges);
            for (int row = 0; row < edges.length; row++) {
                if (after.isTrue(row) && !before.isNull(row) && !before.isTrue(row)) {
                    first[row] = Math.min(first[row], edges[row]);
                    last[row] = Math.max(last[row], edges[row]);
                }
            }
        }
        BooleanColumn early = at(
                limits,
                rows,
                Arrays.stream(first)
                        .map(time -> time == EventTime.END ? usual : time - 1)
                        .toArray());
        BooleanColumn late = at(
                limits,
                rows,
                Arrays.stream(last)
                        .map(time -> time == EventTime.BEGINNING ? usual : time)
                        .toArray());
        for (int row = 0; row < first.length; row++) {
            var own = new Span(
                    early.isTrue(row) ? EventTime.BEGINNING : first[row], late.isTrue(row) ? EventTime.END : last[row]);
            add(groupOfRow[row], new Bounds(new Span(first[row], last[row]), own));
        }
    }

    /** As in {@link TimePeriodBoundsFinder}, a condition that overflows counts as it would if it could go on. */
    private long[] firstTrue(Evaluator rising, Batch rows, long usual) {
        Span range = times.range();
        long[] before = filled(rows, range.start());
        long[] from = filled(rows, range.end());
        for (long width = range.end() - range.start(); width > 1; width -= width / 2) {
            var middles = new long[from.length];
            Arrays.setAll(middles, row -> before[row] + (from[row] - before[row]) / 2);
            BooleanColumn holds = at(rising, rows, middles);
            for (int row = 0; row < from.length; row++) {
                boolean isPast = holds.isNull(row) ? middles[row] > usual : holds.isTrue(row);
                (isPast ? from : before)[row] = middles[row];
            }
        }
        return from;
    }

    /** Follows each group from one end of the stream's rows, for as long as any of its rows meets the test. */
    private void addRuns(Evaluator test, Batch all, int[] groupOfRow, long edge, int direction) {
        int[] followed = IntStream.range(0, all.size()).toArray();
        Batch rows = all;
        long time = edge;
        for (int step = 0; followed.length > 0; step++) {
            if (step == LONGEST_RUN && Math.abs(time - edge) > DAY) {
                return;
            }
            BooleanColumn holds = at(test, rows, filled(rows, time));
            var goingOn = new BitSet();
            for (int row = 0; row < followed.length && step < LONGEST_RUN; row++) {
                if (holds.isTrue(row)) {
                    goingOn.set(groupOfRow[followed[row]]);
                }
            }
            long boundary = direction > 0 ? time : time + 1;
            for (int row : followed) {
                if (step > 0 && !goingOn.get(groupOfRow[row])) {
                    add(groupOfRow[row], new Bounds(new Span(boundary, boundary), Bounds.NONE.named));
                }
            }
            followed = Arrays.stream(followed)
                    .filter(row -> goingOn.get(groupOfRow[row]))
                    .toArray();
            rows = followed.length == rows.size() ? rows : all.take(followed);
            long same = times.sameFor(grains, time, direction, 1);
            if (same == TimePeriodBoundsFinder.FOR_GOOD) {
                return;
            }
            time += direction * (same + 1);
        }
    }

    private void add(int group, Bounds more) {
        boundsOfGroups[group] = boundsOfGroups[group].plus(more);
    }

    private BooleanColumn at(Evaluator condition, Batch rows, long[] timeOfRow) {
        return (BooleanColumn) condition.evaluate(rows.plus(times.columnsAt(timeOfRow)));
    }

    private static long[] filled(Batch rows, long time) {
        var all = new long[rows.size()];
        Arrays.fill(all, time);
        return all;
    }
}
