package weir.completeness.gaps;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.operator.Refresh;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.evidence.EvidenceCollector;
import weir.completeness.ledger.EvidenceLedger;
import weir.completeness.ledger.LeafEvidenceStore;
import weir.completeness.ledger.LeavesWithNewEvidence;
import weir.completeness.time.DueTimeHeap;
import weir.completeness.time.IntervalSet;
import weir.completeness.time.SparseIntSet;

/** Looks at a leaf when there is news of it, and when what is known of it runs out. */
final class OutageDetector implements Operator {
    /** A leaf's gaps are kept from one look to the next if they are more than this. */
    private static final int FEW_GAPS = 8;

    private static final class LeafOutageState {
        final int leaf;

        /** All before this is dealt with. During an outage, it is its start. */
        long from = EventTime.BEGINNING;

        /** The reason for the outage that has been reported and has not ended, or the empty text. */
        String outage = "";

        /** Its gaps, if they are many and there has been no news of it since they were found. */
        @Nullable
        IntervalSet knownGaps;

        LeafOutageState(int leaf) {
            this.leaf = leaf;
        }
    }

    private record VoidedSpan(int[] leaves, Span span) {}

    /** The losses that have just been read. */
    private final List<VoidedSpan> voided = new ArrayList<>();

    private final EvidenceLedger ledger;
    private final long least;
    private final Type timeType;
    private final List<LeafOutageState> leaves = new ArrayList<>();
    private final DueTimeHeap agenda = new DueTimeHeap(0);
    private final SparseIntSet due = new SparseIntSet();
    private final IntConsumer markDue = due::add;
    private long now = EventTime.BEGINNING;

    OutageDetector(EvidenceLedger ledger, long longerThan, boolean hindsight, List<Type> types) {
        if (hindsight) {
            ledger.whenLost((leaves, span) -> voided.add(new VoidedSpan(leaves, span)));
        }
        this.ledger = ledger;
        timeType = types.get(types.size() - 2);
        least = Math.max(1, longerThan);
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        ledger.accept(input, rows);
    }

    @Override
    public void lose(int input, Losses losses, Output out) {
        ledger.lose(input, losses);
    }

    @Override
    public long advance(long watermark, Output out) {
        if (watermark == EventTime.BEGINNING) {
            return watermark;
        }
        while (leaves.size() < ledger.evidenceStore().roster().size()) {
            leaves.add(new LeafOutageState(leaves.size()));
        }
        agenda.growTo(leaves.size());
        var outages = new OutageRowBuffer(ledger.evidenceStore().roster(), timeType, out);
        for (long next = nextTime();
                next != EventTime.END && next < watermark && ledger.isReady(next, watermark);
                next = nextTime()) {
            now = next;
            ledger.readFor(now);
            takeNews();
            long firstRow = ledger.firstRow();
            if (!voided.isEmpty()) {
                lookBack(firstRow, outages);
            }
            if (watermark == EventTime.END && firstRow != EventTime.END && now > ledger.lastRow()) {
                break;
            }
            agenda.forEachBefore(now + 1, markDue);
            for (int leaf : due.take()) {
                agenda.set(leaf, now < firstRow ? firstRow : look(leaves.get(leaf), firstRow, outages));
            }
        }
        outages.flush();
        if (ledger.lookahead() == EventTime.END) {
            ledger.readFor(now);
            voided.clear();
            return watermark == EventTime.END ? watermark : EventTime.BEGINNING;
        }
        ledger.forgetBefore(() -> leaves.stream()
                .filter(state -> state.outage.isEmpty() && agenda.get(state.leaf) != EventTime.END)
                .mapToLong(state -> state.from)
                .reduce(now, Math::min));
        return EventTime.plus(watermark, -ledger.lookahead());
    }

    @Override
    public Optional<Runnable> refresh(int input, Refresh table) {
        return Optional.of(ledger.refresh(input, table));
    }

    private long nextTime() {
        return ledger.evidenceStore().changedLeaves().isAll()
                ? now
                : Math.max(now, Math.min(ledger.nextNews(), agenda.earliest()));
    }

    private void takeNews() {
        LeavesWithNewEvidence changedLeaves = ledger.evidenceStore().changedLeaves();
        if (changedLeaves.isAll()) {
            leaves.forEach(this::noteNews);
        }
        for (int leaf : changedLeaves.take()) {
            if (leaf < leaves.size()) {
                noteNews(leaves.get(leaf));
            }
        }
    }

    private void noteNews(LeafOutageState state) {
        state.knownGaps = null;
        due.add(state.leaf);
    }

    /** Those from {@link LeafOutageState#from} on, perhaps after some that have ended by then. */
    private IntervalSet gapsOf(LeafOutageState state) {
        if (state.knownGaps != null) {
            return state.knownGaps;
        }
        IntervalSet gaps = ledger.evidenceStore()
                .find(state.leaf, new Span(state.from, EventTime.END), false)
                .gaps();
        if (gaps.size() > FEW_GAPS && agenda.get(state.leaf) <= now) {
            state.knownGaps = gaps.without(new IntervalSet());
        }
        return gaps;
    }

    /** Reports what has begun and ended by now, and says when to look again. */
    private long look(LeafOutageState state, long firstRow, OutageRowBuffer out) {
        state.from = Math.max(state.from, firstRow);
        IntervalSet gaps = gapsOf(state);
        int gap = gaps.firstEndingAfter(state.from);
        if (!state.outage.isEmpty()) {
            long end = gap < gaps.size() && gaps.start(gap) <= state.from ? gaps.end(gap++) : state.from;
            if (end > now) {
                return end;
            }
            if (end > state.from && state.outage.equals(EvidenceCollector.SILENT)) {
                state.outage = ledger.evidenceStore().reason(state.leaf, new Span(state.from, end));
            }
            report(state, end, out);
        }
        for (; gap < gaps.size(); gap++) {
            long reportable = EventTime.plus(gaps.start(gap), least - 1);
            state.from = Math.min(gaps.start(gap), now + 1);
            if (reportable > now) {
                return reportable;
            }
            if (gaps.end(gap) > reportable) {
                state.outage = ledger.evidenceStore().reason(state.leaf, new Span(state.from, gaps.end(gap)));
                report(state, EventTime.END, out);
                if (gaps.end(gap) > now) {
                    return gaps.end(gap);
                }
                report(state, gaps.end(gap), out);
            }
        }
        state.from = now + 1;
        return EventTime.END;
    }

    /** Reports the gaps that losses have left in times that were dealt with. */
    private void lookBack(long firstRow, OutageRowBuffer out) {
        for (VoidedSpan loss : voided) {
            for (int leaf : loss.leaves) {
                long start = Math.max(loss.span.start(), firstRow);
                long end = leaf < leaves.size() ? Math.min(loss.span.end(), leaves.get(leaf).from) : start;
                if (start < end) {
                    LeafEvidenceStore evidenceStore = ledger.evidenceStore();
                    IntervalSet gaps = evidenceStore
                            .find(leaf, new Span(start, end), false)
                            .gaps();
                    for (int gap = 0; gap < gaps.size(); gap++) {
                        var span = new Span(gaps.start(gap), gaps.end(gap));
                        out.add(now, leaf, span.start(), span.end(), evidenceStore.reason(leaf, span));
                    }
                }
            }
        }
        voided.clear();
    }

    /** @param until {@link EventTime#END} while it lasts */
    private void report(LeafOutageState state, long until, OutageRowBuffer out) {
        out.add(now, state.leaf, state.from, until, state.outage);
        if (until != EventTime.END) {
            state.outage = "";
        }
    }

    @Override
    public int stateVersion() {
        return 2;
    }

    @Override
    public void save(StateWriter out) {
        ledger.save(out);
        out.writeLong(now);
        out.writeBoolean(
                !leaves.isEmpty() && !ledger.evidenceStore().changedLeaves().isAll());
        out.writeInt(leaves.size());
        for (LeafOutageState state : leaves) {
            out.writeLong(state.from);
            out.writeString(state.outage);
            out.writeLong(agenda.get(state.leaf));
        }
    }

    @Override
    public void restore(StateReader in) {
        ledger.restore(in);
        now = in.readLong();
        if (in.readBoolean()) {
            ledger.evidenceStore().changedLeaves().take();
        }
        int saved = in.readInt();
        agenda.growTo(saved);
        while (leaves.size() < saved) {
            var state = new LeafOutageState(leaves.size());
            leaves.add(state);
            state.from = in.readLong();
            state.outage = in.readString();
            agenda.set(state.leaf, in.readLong());
        }
    }

    @Override
    public long footprint() {
        return ledger.footprint() + 100L * leaves.size();
    }
}
