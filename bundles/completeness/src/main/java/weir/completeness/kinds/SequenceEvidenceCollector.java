package weir.completeness.kinds;

import java.math.BigDecimal;
import java.util.Objects;
import java.util.Optional;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.plan.Parameters;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.evidence.EvidenceCollector;
import weir.completeness.evidence.EvidenceContext;
import weir.completeness.evidence.EvidenceOutput;
import weir.completeness.kinds.SequenceLeafState.SequencePosition;
import weir.completeness.time.IntervalSet;
import weir.completeness.time.LazyPerLeafState;
import weir.completeness.time.SortedTimeEntries;
import weir.completeness.time.SpilledLeafRows;

/**
 * The collector of {@link SequenceNumberEvidenceKind}. A straggler can close a skip, so rows are paired for good only once the watermark has
 * passed them. The later ones are paired for the time being when a question needs them, and anew after a straggler. Rows that leave the
 * heap are paired as if for good, which a straggler among them undoes.
 */
final class SequenceEvidenceCollector implements EvidenceCollector {
    /** A leaf that has come back with more rows than this stays in the heap, since its next straggler would be as slow. */
    private static final int MOST_ROWS_SPILLED_AGAIN = 1 << 16;

    private final EvidenceContext context;
    private final Evaluator number;
    private final long modulo;
    private final long slack;
    private final LazyPerLeafState<SequenceLeafState> leaves = new LazyPerLeafState<>(SequenceLeafState::new);
    private final SpilledLeafRows spilled;
    private long bytesReadBack;
    private long lastWatermark = EventTime.BEGINNING;
    private boolean warned;

    SequenceEvidenceCollector(Parameters bound, EvidenceContext context) {
        this.context = context;
        spilled = new SpilledLeafRows(context.context());
        number =
                context.context().compile(bound.expression(SequenceNumberEvidenceKind.SEQUENCE.name()), context.rows());
        modulo = bound.integer(SequenceNumberEvidenceKind.MODULO.name());
        slack = Objects.requireNonNullElse(context.stream().slack(), EventTime.END);
    }

    @Override
    public RowReader reader(Batch rows, int[] ids) {
        Column numbers = number.evaluate(rows);
        boolean isBigint = numbers.type() == Type.BIGINT;
        long[] times = rows.times();
        return (from, to, watermark) -> {
            for (int row = from; row < to; row++) {
                if (numbers instanceof LongColumn whole && isBigint && !whole.isNull(row)) {
                    read(ids[row], times[row], whole.get(row), watermark);
                } else if (numbers.value(row) instanceof Double value && value == Math.rint(value)) {
                    read(ids[row], times[row], value.longValue(), watermark);
                } else if (numbers.value(row) instanceof BigDecimal value
                        && value.compareTo(BigDecimal.valueOf(value.longValue())) == 0) {
                    read(ids[row], times[row], value.longValue(), watermark);
                }
            }
        };
    }

    private void read(int id, long time, long value, long watermark) {
        lastWatermark = watermark;
        SequenceLeafState leaf = leaves.at(id);
        SortedTimeEntries unpaired = leaf.unpaired;
        while (unpaired.size() > 0 && unpaired.time(0) < watermark) {
            pairFirst(leaf);
            leaf.beforeSpilled = null;
        }
        if (leaf.beforeSpilled != null
                && (time < unpaired.time(0) || (time == unpaired.time(0) && value < unpaired.number(0)))) {
            readBack(id, leaf);
        }
        int place = unpaired.add(time, value);
        if (leaf.unspilled != null) {
            leaf.unspilled.forgetBefore(watermark);
            leaf.unspilled.add(time, value);
        }
        if (place < leaf.tentativeRows) {
            leaf.tentativeRows = 0;
        }
        long timeBefore = place > 0 ? unpaired.time(place - 1) : leaf.position.lastTime;
        long valueBefore = place > 0 ? unpaired.number(place - 1) : leaf.position.lastNumber;
        if (timeBefore != EventTime.BEGINNING && valueBefore == value) {
            context.repeated(id, time);
        }
        if (place + 1 < unpaired.size() && unpaired.number(place + 1) == value) {
            context.repeated(id, unpaired.time(place + 1));
        }
        report(
                id,
                timeBefore == EventTime.BEGINNING ? time : Math.min(time, timeBefore),
                place + 1 < unpaired.size() ? unpaired.time(place + 1) : time);
        if (!warned
                && timeBefore != EventTime.BEGINNING
                && distance(valueBefore, value) == 1
                && time - timeBefore > slack) {
            warned = true;
            context.context()
                    .warnings()
                    .warn(
                            "streams with too short a SLACK",
                            "the SLACK of " + context.stream().name() + " is shorter than the wait for the next row of "
                                    + context.nameOf(id)
                                    + ", which alone proves the time before it; with a longer one, more labels will be COMPLETE");
        }
    }

    @Override
    public boolean reportsRevisedTimes() {
        return true;
    }

    /** A row changes what is known from the one before it to the one after. Pairing passes over a repeat, and so reaches further. */
    private void report(int id, long before, long after) {
        if (context.hasRepeat(id, new Span(before, after + 1))) {
            context.revised(id);
        } else {
            context.revised(id, before, after + 1);
        }
    }

    private void pairFirst(SequenceLeafState leaf) {
        SortedTimeEntries unpaired = leaf.unpaired;
        long skipped = pair(leaf.position, unpaired.time(0), unpaired.number(0), leaf.vouched);
        if (skipped > 0) {
            leaf.skips.add(unpaired.time(0), skipped);
        }
        unpaired.dropFirst(1);
        leaf.tentativeRows = Math.max(0, leaf.tentativeRows - 1);
    }

    private void readBack(int id, SequenceLeafState leaf) {
        if (bytesReadBack > spilled.workingMemory() / 2) {
            spill();
        }
        leaf.readBack(rows -> spilled.forEachWithin(id, new Span(leaf.spilledFrom, EventTime.END), rows::add));
        bytesReadBack += leaf.unpaired.footprint();
        leaves.noteGrowth(leaf.unpaired.footprint());
    }

    @Override
    public void spill() {
        leaves.forEachNumbered((leaf, id) -> {
            int rows = leaf.unpaired.size();
            if (rows >= SpilledLeafRows.LEAST_ROWS && (leaf.unspilled == null || rows <= MOST_ROWS_SPILLED_AGAIN)) {
                spill(id, leaf);
            }
        });
        spilled.flush();
        leaves.weigh();
        bytesReadBack = 0;
    }

    /** The last row stays, and tells a straggler from a row that is in order. */
    private void spill(int id, SequenceLeafState leaf) {
        SortedTimeEntries unpaired = leaf.unpaired;
        while (unpaired.size() > 1 && unpaired.time(0) < lastWatermark) {
            pairFirst(leaf);
            leaf.beforeSpilled = null;
        }
        if (leaf.beforeSpilled == null) {
            leaf.beforeSpilled = leaf.position.copy();
            leaf.spilledFrom = unpaired.time(0);
        }
        SortedTimeEntries fresh = Objects.requireNonNullElse(leaf.unspilled, unpaired);
        spilled.add(id, fresh, fresh.size() - 1);
        leaf.unspilled = null;
        while (unpaired.size() > 1) {
            pairFirst(leaf);
        }
        unpaired.keepLast(1);
    }

    /** Pairs for good some spilled rows that the watermark has passed. What they prove is known already. */
    private void pairSpilled(SortedTimeEntries rows, int id) {
        SequenceLeafState leaf = leaves.at(id);
        SequencePosition position = leaf.beforeSpilled;
        var known = new IntervalSet();
        for (int row = rows.countBefore(leaf.spilledFrom); position != null && row < rows.size(); row++) {
            pair(position, rows.time(row), rows.number(row), known);
            leaf.spilledFrom = rows.time(row) + 1;
        }
    }

    /** Moves a chain on to the next row, and gives how many numbers that skipped. */
    private long pair(SequencePosition position, long time, long value, IntervalSet vouched) {
        boolean isFirst = position.lastTime == EventTime.BEGINNING;
        if (!isFirst && value == position.lastNumber) {
            return 0;
        }
        long distance = isFirst ? 0 : distance(position.lastNumber, value);
        if (distance == 1) {
            vouched.add(position.unbrokenSince, time);
        } else {
            position.unbrokenSince = time + 1;
        }
        position.lastTime = time;
        position.lastNumber = value;
        boolean wentBack = distance < 1 || (modulo > 0 && distance > modulo / 2);
        return wentBack ? 0 : distance - 1;
    }

    private long distance(long from, long to) {
        return modulo == 0 ? to - from : Math.floorMod(to - from, modulo);
    }

    @Override
    public void testify(int id, Span span, EvidenceOutput evidenceOutput) {
        SequenceLeafState leaf = leaves.find(id);
        if (leaf == null) {
            return;
        }
        pairTentatively(leaf, span.end());
        IntervalSet.IntervalConsumer vouch = evidenceOutput::vouch;
        leaf.vouched.within(span, vouch);
        leaf.tentativelyVouched.within(span, vouch);
        if (evidenceOutput.wantsMissing()) {
            // Only a later row tells how many were lost, and it is in that row's time that they count.
            double skipped = skippedWithin(leaf, span);
            long last = span.end() - 1;
            if (skipped > 0
                    || leaf.vouched.covers(last, span.end())
                    || leaf.tentativelyVouched.covers(last, span.end())) {
                evidenceOutput.missing(skipped);
            }
        }
    }

    private void pairTentatively(SequenceLeafState leaf, long until) {
        if (leaf.tentativeRows == 0) {
            leaf.tentativePosition = leaf.position.copy();
            leaf.tentativelyVouched.clear();
        }
        while (leaf.tentativeRows < leaf.unpaired.size() && leaf.tentativePosition.lastTime < until) {
            int row = leaf.tentativeRows++;
            pair(leaf.tentativePosition, leaf.unpaired.time(row), leaf.unpaired.number(row), leaf.tentativelyVouched);
        }
    }

    @Override
    public Optional<String> explain(int id, Span gap) {
        SequenceLeafState leaf = leaves.find(id);
        if (leaf != null && skippedWithin(leaf, gap) > 0) {
            return Optional.of("lost some");
        }
        return leaf == null || leaf.latestTime() <= gap.start() ? Optional.of(SILENT) : Optional.empty();
    }

    private double skippedWithin(SequenceLeafState leaf, Span span) {
        double skipped = 0;
        for (int skip = leaf.skips.countBefore(span.start());
                skip < leaf.skips.size() && leaf.skips.time(skip) < span.end();
                skip++) {
            skipped += (double) leaf.skips.number(skip);
        }
        SequencePosition position = leaf.position.copy();
        var vouched = new IntervalSet();
        for (int row = 0; row < leaf.unpaired.size() && position.lastTime < span.end(); row++) {
            long time = leaf.unpaired.time(row);
            long numbers = pair(position, time, leaf.unpaired.number(row), vouched);
            skipped += span.contains(time) ? (double) numbers : 0;
        }
        return skipped;
    }

    @Override
    public long forgetBefore(long time) {
        spilled.forgetBefore(lastWatermark, this::pairSpilled);
        leaves.forEach(leaf -> {
            leaf.vouched.forgetBefore(time);
            leaf.tentativelyVouched.forgetBefore(time);
            leaf.skips.forgetBefore(time);
        });
        return time;
    }

    @Override
    public long lookahead() {
        return EventTime.END;
    }

    @Override
    public void save(StateWriter out) {
        if (spilled.isIncremental()) {
            spill();
        }
        leaves.save(out);
        spilled.save(out);
        out.writeLong(lastWatermark);
    }

    @Override
    public void restore(StateReader in) {
        leaves.restore(in);
        spilled.restore(in);
        lastWatermark = in.version() < SpilledLeafRows.STATE_VERSION ? EventTime.BEGINNING : in.readLong();
    }

    @Override
    public long footprint() {
        return leaves.footprint();
    }
}
