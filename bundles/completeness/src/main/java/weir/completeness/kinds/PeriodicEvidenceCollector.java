package weir.completeness.kinds;

import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.plan.Parameters;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.evidence.EvidenceCollector;
import weir.completeness.evidence.EvidenceContext;
import weir.completeness.evidence.EvidenceOutput;
import weir.completeness.time.IntervalSet;
import weir.completeness.time.LazyPerLeafState;
import weir.completeness.time.SortedTimeEntries;
import weir.completeness.time.SpilledLeafRows;
import weir.support.rows.CompositeState;

/** The collector of {@link PeriodicReportEvidenceKind}. It keeps each leaf's runs of rows in which no beat was missed. */
final class PeriodicEvidenceCollector implements EvidenceCollector {
    private static final long NO_PERIOD = 0;

    /**
     * @param runs each from its first row's time to just after its last's
     * @param recent the rows that a repeat could still follow
     */
    private record PeriodicLeafState(IntervalSet runs, SortedTimeEntries recent) implements CompositeState {
        @Override
        public List<Stateful> parts() {
            return List.of(runs, recent);
        }
    }

    private final EvidenceContext context;
    private final long tolerance;
    private final boolean atEnd;
    private final long[] periods;
    private final long longest;
    private final boolean inOrder;
    /** The time of each leaf's latest row. A row that comes on the beat changes nothing else. */
    private final long[] latest;
    /** The start of each leaf's last run, which answers most questions. */
    private final long[] unbrokenSince;

    private final LazyPerLeafState<PeriodicLeafState> leaves =
            new LazyPerLeafState<>(() -> new PeriodicLeafState(new IntervalSet(), new SortedTimeEntries()));

    /** The recent rows that have left the heap. */
    private final SpilledLeafRows spilled;

    private long lastWatermark = EventTime.BEGINNING;

    PeriodicEvidenceCollector(Parameters bound, EvidenceContext context) {
        this.context = context;
        spilled = new SpilledLeafRows(context.context());
        tolerance = bound.integer(PeriodicReportEvidenceKind.TOLERANCE.name());
        atEnd = bound.flag(PeriodicReportEvidenceKind.AT_END);
        periods = new long[context.leafCount()];
        if (bound.has(PeriodicReportEvidenceKind.PERIOD)) {
            Arrays.fill(periods, bound.integer(PeriodicReportEvidenceKind.PERIOD));
        } else {
            String name = bound.text(PeriodicReportEvidenceKind.PERIOD_COLUMN);
            Column column = context.rosterColumn(name);
            Arrays.setAll(periods, leaf -> periodOf(leaf, name, column.value(leaf)));
        }
        longest = LongStream.of(periods).max().orElse(NO_PERIOD);
        inOrder = context.stream().isOrdered();
        latest = new long[periods.length];
        Arrays.fill(latest, EventTime.BEGINNING);
        unbrokenSince = new long[periods.length];
        warnOfShortSlack();
    }

    private long periodOf(int leaf, String column, @Nullable Object value) {
        if (value == null) {
            return NO_PERIOD;
        }
        return EvidenceDurationParser.parse(value.toString(), context.stream())
                .filter(period -> PeriodicReportEvidenceKind.allows(period, tolerance))
                .orElseThrow(() -> new RunException("the " + column + " of " + context.nameOf(leaf) + " is '" + value
                        + "'; it must be " + EvidenceDurationParser.example(context.stream())
                        + ", and over three times the tolerance"));
    }

    private void warnOfShortSlack() {
        Long slack = context.stream().slack();
        long wait = atEnd ? longest + tolerance : 2 * tolerance;
        if (slack != null && slack < wait) {
            context.context()
                    .warnings()
                    .warn(
                            "streams with too short a SLACK",
                            "the SLACK of " + context.stream().name()
                                    + " is shorter than the wait for the row that proves a window's end, so few labels will be COMPLETE; make it at least "
                                    + wait + (context.stream().hasLogicalTime() ? "" : " MILLISECONDS"));
        }
    }

    @Override
    public RowReader reader(Batch rows, int[] ids) {
        return (from, to, watermark) -> read(rows.times(), ids, from, to, watermark);
    }

    @Override
    public boolean reportsRevisedTimes() {
        return !inOrder;
    }

    private void read(long[] times, int[] ids, int from, int to, long watermark) {
        lastWatermark = watermark;
        for (int row = inOrder ? onTheBeat(times, ids, from, to) : from;
                row < to;
                row = inOrder ? onTheBeat(times, ids, row + 1, to) : row + 1) {
            if (periods[ids[row]] != NO_PERIOD) {
                read(ids[row], times[row], watermark);
            }
        }
    }

    /** Takes rows that come on the beat, in a loop that calls nothing, and gives the first that does not. */
    private int onTheBeat(long[] times, int[] ids, int from, int to) {
        for (int row = from; row < to; row++) {
            int id = ids[row];
            long due = times[row] - periods[id];
            if (periods[id] == NO_PERIOD || due + tolerance < latest[id] || due - tolerance > latest[id]) {
                return row;
            }
            latest[id] = times[row];
        }
        return to;
    }

    private void read(int id, long time, long watermark) {
        long period = periods[id];
        if (inOrder ? time == latest[id] : isRepeat(id, time, watermark)) {
            context.repeated(id, time);
        }
        if (time - period + tolerance < latest[id] && time > latest[id]) {
            warnOfHaste(id);
        }
        if (time < latest[id] || time - period - tolerance > latest[id]) {
            IntervalSet runs = runsOf(id);
            runs.addBridging(time, time + 1, period + tolerance - 1);
            unbrokenSince[id] = runs.start(runs.size() - 1);
            reportOffBeat(id, time, runs);
        } else {
            context.revised(id, Math.min(time, latest[id] + (atEnd ? 1 : period - tolerance)), EventTime.END);
        }
        latest[id] = Math.max(latest[id], time);
    }

    /** The beats that are missed after a run are counted from its last row, so that row has a say until the next run. */
    private void reportOffBeat(int id, long time, IntervalSet runs) {
        long reach = periods[id] + tolerance + 1;
        int run = runs.firstEndingAfter(time);
        long last = runs.end(run) > time + 1 ? time : run + 1 < runs.size() ? runs.start(run + 1) : EventTime.END;
        context.revised(id, EventTime.plus(time, -reach), EventTime.plus(last, reach));
    }

    private void warnOfHaste(int id) {
        String stream = context.stream().name();
        context.context()
                .warnings()
                .warn(
                        "rows of " + stream + " that belied their period",
                        "two rows of " + (context.levels().isEmpty() ? stream : context.nameOf(id))
                                + " are closer than every less tolerance, so a lost one may not show, and COMPLETE may be false; "
                                + (context.levels().isEmpty()
                                        ? "declare a hierarchy if they come from several devices, or else "
                                        : "")
                                + "mend every or tolerance");
    }

    private boolean isRepeat(int id, long time, long watermark) {
        SortedTimeEntries recent = leaves.at(id).recent;
        recent.forgetBefore(watermark);
        int place = recent.add(time, 0);
        return (place > 0 && recent.time(place - 1) == time)
                || (time <= latest[id] && spilled.countWithin(id, new Span(time, time + 1)) > 0);
    }

    /** A leaf's runs, with the last one brought up to its latest row. */
    private IntervalSet runsOf(int id) {
        IntervalSet runs = leaves.at(id).runs;
        if (!runs.isEmpty()) {
            runs.add(runs.end(runs.size() - 1), latest[id] + 1);
        }
        return runs;
    }

    @Override
    public void testify(int id, Span span, EvidenceOutput evidenceOutput) {
        long period = periods[id];
        if (period == NO_PERIOD) {
            return;
        }
        long own = period - tolerance - 1;
        long after = atEnd ? 0 : own;
        boolean estimates = evidenceOutput.wantsMissing();
        if (unbrokenSince[id] <= span.start() && (!estimates || latest[id] + after >= span.end() - 1)) {
            evidenceOutput.vouch(span.start(), latest[id] + 1 + after);
            evidenceOutput.missing(0);
            return;
        }
        IntervalSet runs = runsOf(id);
        int run = runs.firstEndingAfter(EventTime.plus(span.start(), -own));
        double missed = estimates ? missedBefore(runs, run, period, span) : 0;
        for (; run < runs.size() && runs.start(run) - own < span.end(); run++) {
            evidenceOutput.vouch(runs.start(run) - (atEnd ? own : 0), runs.end(run) + after);
            missed += estimates ? missedBefore(runs, run + 1, period, span) : 0;
        }
        evidenceOutput.missing(missed);
    }

    /**
     * The beats within a span that were due in the silence before a run, which may be the one after the last. A run that starts long
     * after the span has no say, since it need not have been read yet.
     */
    private static double missedBefore(IntervalSet runs, int run, long period, Span span) {
        boolean follows = run > 0;
        boolean precedes = run < runs.size() && runs.start(run) - period < span.end();
        double from = follows ? Math.max(span.start(), runs.end(run - 1)) : span.start();
        double to = precedes ? Math.min(span.end(), runs.start(run) - period / 2) : span.end();
        double beat = follows ? runs.end(run - 1) - 1 : precedes ? runs.start(run) : from;
        return Math.max(0, Math.ceil((to - beat) / period) - Math.ceil((from - beat) / period));
    }

    /** The last run stays, since missed beats are counted from it. */
    @Override
    public long forgetBefore(long time) {
        spilled.forgetBefore(lastWatermark);
        long needed = EventTime.plus(time, -longest);
        leaves.forEach(leaf -> leaf.runs.dropFirst(Math.max(0, leaf.runs.firstEndingAfter(needed) - 1)));
        return time;
    }

    @Override
    public long lookahead() {
        return longest + tolerance;
    }

    @Override
    public void spill() {
        spilled.takeAll(leaves, PeriodicLeafState::recent);
    }

    @Override
    public void save(StateWriter out) {
        if (spilled.isIncremental()) {
            spill();
        }
        out.writeLongs(latest);
        out.writeLongs(unbrokenSince);
        leaves.save(out);
        spilled.save(out);
    }

    @Override
    public void restore(StateReader in) {
        for (long[] times : List.of(latest, unbrokenSince)) {
            long[] saved = in.readLongs();
            System.arraycopy(saved, 0, times, 0, saved.length);
        }
        leaves.restore(in);
        spilled.restore(in);
    }

    @Override
    public long footprint() {
        return 3L * Long.BYTES * latest.length + leaves.footprint();
    }
}
