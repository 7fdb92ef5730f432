package weir.completeness.kinds;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.function.Evaluator;
import weir.api.plan.Parameters;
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
import weir.support.rows.CompositeState;

/**
 * The collector of {@link SequenceNumberEvidenceKind}. A straggler can close a skip, so rows are paired for good only once the watermark has
 * passed them. The later ones are paired for the time being when a question needs them, and anew after a straggler.
 */
final class SequenceEvidenceCollector implements EvidenceCollector, CompositeState {
    /** Where the pairing of one leaf's rows stands. */
    private static final class SequencePosition {
        long lastTime = EventTime.BEGINNING;
        long lastNumber;
        /** The start of the stretch that the next row extends, unless it skips. */
        long unbrokenSince;

        SequencePosition copy() {
            var copy = new SequencePosition();
            copy.lastTime = lastTime;
            copy.lastNumber = lastNumber;
            copy.unbrokenSince = unbrokenSince;
            return copy;
        }
    }

    private static final class SequenceLeafState implements Stateful {
        final SequencePosition position = new SequencePosition();
        final IntervalSet vouched = new IntervalSet();
        /** How many numbers were skipped, at the time of each row that showed it. */
        final SortedTimeEntries skips = new SortedTimeEntries();

        final SortedTimeEntries unpaired = new SortedTimeEntries();

        /** How many of the unpaired rows are paired for the time being, where that has led, and what they prove. None of it is saved. */
        int tentativeRows;

        SequencePosition tentativePosition = position;
        final IntervalSet tentativelyVouched = new IntervalSet();

        long latestTime() {
            return unpaired.size() == 0 ? position.lastTime : unpaired.time(unpaired.size() - 1);
        }

        @Override
        public void save(StateWriter out) {
            out.writeLongs(new long[] {position.lastTime, position.lastNumber, position.unbrokenSince});
            CompositeState.of(List.of(vouched, skips, unpaired)).save(out);
        }

        @Override
        public void restore(StateReader in) {
            long[] saved = in.readLongs();
            position.lastTime = saved[0];
            position.lastNumber = saved[1];
            position.unbrokenSince = saved[2];
            CompositeState.of(List.of(vouched, skips, unpaired)).restore(in);
        }

        @Override
        public long footprint() {
            return 112
                    + vouched.footprint()
                    + tentativelyVouched.footprint()
                    + skips.footprint()
                    + unpaired.footprint();
        }
    }

    private final EvidenceContext context;
    private final Evaluator number;
    private final long modulo;
    private final long slack;
    private final LazyPerLeafState<SequenceLeafState> leaves = new LazyPerLeafState<>(SequenceLeafState::new);
    private boolean warned;

    SequenceEvidenceCollector(Parameters bound, EvidenceContext context) {
        this.context = context;
        number =
                context.context().compile(bound.expression(SequenceNumberEvidenceKind.SEQUENCE.name()), context.rows());
        modulo = bound.integer(SequenceNumberEvidenceKind.MODULO.name());
        slack = Objects.requireNonNullElse(context.stream().slack(), EventTime.END);
    }

    @Override
    public RowReader reader(Batch rows, int[] ids) {
        Column numbers = number.evaluate(rows);
        long[] times = rows.times();
        return (from, to, watermark) -> {
            for (int row = from; row < to; row++) {
                if (numbers instanceof LongColumn whole && !whole.isNull(row)) {
                    read(ids[row], times[row], whole.get(row), watermark);
                } else if (numbers.value(row) instanceof Double value && value == Math.rint(value)) {
                    read(ids[row], times[row], value.longValue(), watermark);
                }
            }
        };
    }

    private void read(int id, long time, long value, long watermark) {
        SequenceLeafState leaf = leaves.at(id);
        SortedTimeEntries unpaired = leaf.unpaired;
        while (unpaired.size() > 0 && unpaired.time(0) < watermark) {
            long skipped = pair(leaf.position, unpaired.time(0), unpaired.number(0), leaf.vouched);
            if (skipped > 0) {
                leaf.skips.add(unpaired.time(0), skipped);
            }
            unpaired.dropFirst(1);
            leaf.tentativeRows = Math.max(0, leaf.tentativeRows - 1);
        }
        int place = unpaired.add(time, value);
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
    public List<Stateful> parts() {
        return List.of(leaves);
    }
}
