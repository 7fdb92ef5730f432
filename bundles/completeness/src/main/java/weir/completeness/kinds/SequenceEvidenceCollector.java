package weir.completeness.kinds;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.function.Evaluator;
import weir.support.rows.CompositeState;
import weir.api.plan.Parameters;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.evidence.EvidenceContext;
import weir.completeness.evidence.EvidenceOutput;
import weir.completeness.evidence.EvidenceCollector;
import weir.completeness.time.LazyStateArray;
import weir.completeness.time.IntervalSet;
import weir.completeness.time.SortedTimeEntries;

/**
 * The witness of {@link SequenceEvidence}. A straggler can close a skip, so rows are paired for good only once the watermark has
 * passed them, and the later ones anew for each question.
 */
final class SequenceEvidenceCollector implements EvidenceCollector, CompositeState {
    /** Where the pairing of one leaf's rows stands. */
    private static final class Chain {
        long lastTime = EventTime.BEGINNING;
        long lastNumber;
        /** The start of the stretch that the next row extends, unless it skips. */
        long unbrokenSince;

        Chain copy() {
            var copy = new Chain();
            copy.lastTime = lastTime;
            copy.lastNumber = lastNumber;
            copy.unbrokenSince = unbrokenSince;
            return copy;
        }
    }

    private static final class Leaf implements Stateful {
        final Chain chain = new Chain();
        final IntervalSet vouched = new IntervalSet();
        /** How many numbers were skipped, at the time of each row that showed it. */
        final SortedTimeEntries skips = new SortedTimeEntries();

        final SortedTimeEntries unpaired = new SortedTimeEntries();

        long latestTime() {
            return unpaired.size() == 0 ? chain.lastTime : unpaired.time(unpaired.size() - 1);
        }

        @Override
        public void save(StateWriter out) {
            out.writeLongs(new long[] {chain.lastTime, chain.lastNumber, chain.unbrokenSince});
            CompositeState.of(List.of(vouched, skips, unpaired)).save(out);
        }

        @Override
        public void restore(StateReader in) {
            long[] saved = in.readLongs();
            chain.lastTime = saved[0];
            chain.lastNumber = saved[1];
            chain.unbrokenSince = saved[2];
            CompositeState.of(List.of(vouched, skips, unpaired)).restore(in);
        }

        @Override
        public long footprint() {
            return 64 + vouched.footprint() + skips.footprint() + unpaired.footprint();
        }
    }

    private final EvidenceContext hearing;
    private final Evaluator number;
    private final long modulo;
    private final long slack;
    private final LazyStateArray<Leaf> leaves = new LazyStateArray<>(Leaf::new);
    private boolean warned;

    SequenceEvidenceCollector(Parameters bound, EvidenceContext hearing) {
        this.hearing = hearing;
        number = hearing.context().compile(bound.expression(SequenceEvidence.SEQUENCE.name()), hearing.rows());
        modulo = bound.integer(SequenceEvidence.MODULO.name());
        slack = Objects.requireNonNullElse(hearing.stream().slack(), EventTime.END);
    }

    @Override
    public void read(Batch rows, int[] ids, long watermark) {
        Column numbers = number.evaluate(rows);
        for (int row = 0; row < ids.length; row++) {
            if (numbers instanceof LongColumn whole && !whole.isNull(row)) {
                read(ids[row], rows.times()[row], whole.get(row), watermark);
            } else if (numbers.value(row) instanceof Double value && value == Math.rint(value)) {
                read(ids[row], rows.times()[row], value.longValue(), watermark);
            }
        }
    }

    private void read(int id, long time, long value, long watermark) {
        Leaf leaf = leaves.at(id);
        SortedTimeEntries unpaired = leaf.unpaired;
        while (unpaired.size() > 0 && unpaired.time(0) < watermark) {
            long skipped = pair(leaf.chain, unpaired.time(0), unpaired.number(0), leaf.vouched::add);
            if (skipped > 0) {
                leaf.skips.add(unpaired.time(0), skipped);
            }
            unpaired.dropFirst(1);
        }
        int place = unpaired.add(time, value);
        long timeBefore = place > 0 ? unpaired.time(place - 1) : leaf.chain.lastTime;
        long valueBefore = place > 0 ? unpaired.number(place - 1) : leaf.chain.lastNumber;
        if (timeBefore != EventTime.BEGINNING && valueBefore == value) {
            hearing.repeated(id, time);
        }
        if (place + 1 < unpaired.size() && unpaired.number(place + 1) == value) {
            hearing.repeated(id, unpaired.time(place + 1));
        }
        if (!warned
                && timeBefore != EventTime.BEGINNING
                && distance(valueBefore, value) == 1
                && time - timeBefore > slack) {
            warned = true;
            hearing.context()
                    .warnings()
                    .warn(
                            "streams with too short a SLACK",
                            "the SLACK of " + hearing.stream().name() + " is shorter than the wait for the next row of "
                                    + hearing.nameOf(id)
                                    + ", which alone proves the time before it; with a longer one, more labels will be COMPLETE");
        }
    }

    /** Moves a chain on to the next row, and gives how many numbers that skipped. */
    private long pair(Chain chain, long time, long value, IntervalSet.Taker vouched) {
        boolean isFirst = chain.lastTime == EventTime.BEGINNING;
        if (!isFirst && value == chain.lastNumber) {
            return 0;
        }
        long distance = isFirst ? 0 : distance(chain.lastNumber, value);
        if (distance == 1) {
            vouched.take(chain.unbrokenSince, time);
        } else {
            chain.unbrokenSince = time + 1;
        }
        chain.lastTime = time;
        chain.lastNumber = value;
        boolean wentBack = distance < 1 || (modulo > 0 && distance > modulo / 2);
        return wentBack ? 0 : distance - 1;
    }

    private long distance(long from, long to) {
        return modulo == 0 ? to - from : Math.floorMod(to - from, modulo);
    }

    @Override
    public void testify(int id, Span span, EvidenceOutput testimony) {
        Leaf leaf = leaves.find(id);
        if (leaf == null) {
            return;
        }
        leaf.vouched.within(span, testimony::vouch);
        var proved = new IntervalSet();
        double skipped = skippedWithin(leaf, span, (start, end) -> {
            testimony.vouch(start, end);
            proved.add(start, end);
        });
        // Only a later row tells how many were lost, and it is in that row's time that they count.
        long last = span.end() - 1;
        if (skipped > 0 || leaf.vouched.covers(last, span.end()) || proved.covers(last, span.end())) {
            testimony.missing(skipped);
        }
    }

    @Override
    public Optional<String> explain(int id, Span gap) {
        Leaf leaf = leaves.find(id);
        if (leaf != null && skippedWithin(leaf, gap, (start, end) -> {}) > 0) {
            return Optional.of("lost some");
        }
        return leaf == null || leaf.latestTime() <= gap.start() ? Optional.of(SILENT) : Optional.empty();
    }

    /** @param vouched takes what the rows prove that are not yet paired for good */
    private double skippedWithin(Leaf leaf, Span span, IntervalSet.Taker vouched) {
        double skipped = 0;
        for (int skip = leaf.skips.countBefore(span.start());
                skip < leaf.skips.size() && leaf.skips.time(skip) < span.end();
                skip++) {
            skipped += (double) leaf.skips.number(skip);
        }
        Chain chain = leaf.chain.copy();
        for (int row = 0; row < leaf.unpaired.size() && chain.lastTime < span.end(); row++) {
            long time = leaf.unpaired.time(row);
            long numbers = pair(chain, time, leaf.unpaired.number(row), vouched);
            skipped += span.contains(time) ? (double) numbers : 0;
        }
        return skipped;
    }

    @Override
    public long forgetBefore(long time) {
        leaves.forEach(leaf -> {
            leaf.vouched.forgetBefore(time);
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
