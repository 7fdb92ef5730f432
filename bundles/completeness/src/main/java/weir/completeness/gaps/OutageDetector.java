package weir.completeness.gaps;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.IntStream;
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
import weir.completeness.ledger.ChangedLeaves;
import weir.completeness.ledger.EvidenceLedger;
import weir.completeness.ledger.LeafEvidence;
import weir.completeness.time.IntervalSet;
import weir.support.rows.BoxedRow;
import weir.support.rows.OutputBuffer;

/** Looks at a leaf when there is news of it, and when what is known of it runs out. */
final class OutageDetector implements Operator {
    private static final class LeafOutageState {
        static final Comparator<LeafOutageState> BY_DUE =
                Comparator.<LeafOutageState>comparingLong(watch -> watch.due).thenComparingInt(watch -> watch.leaf);

        final int leaf;
        long due = EventTime.END;
        /** All before this is dealt with. During an outage, it is its start. */
        long from = EventTime.BEGINNING;
        /** The reason for the outage that has been reported and has not ended, or the empty text. */
        String outage = "";

        LeafOutageState(int leaf) {
            this.leaf = leaf;
        }
    }

    private record VoidedSpan(int[] leaves, Span span) {}

    /** The losses that have just been read. */
    private final List<VoidedSpan> voided = new ArrayList<>();

    private final EvidenceLedger ledger;
    private final long least;
    private final List<Type> types;
    private final List<LeafOutageState> watches = new ArrayList<>();
    private final NavigableSet<LeafOutageState> agenda = new TreeSet<>(LeafOutageState.BY_DUE);
    private long now = EventTime.BEGINNING;

    OutageDetector(EvidenceLedger ledger, long longerThan, boolean hindsight, List<Type> types) {
        if (hindsight) {
            ledger.whenLost((leaves, span) -> voided.add(new VoidedSpan(leaves, span)));
        }
        this.ledger = ledger;
        this.types = types;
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
        while (watches.size() < ledger.evidenceStore().roster().size()) {
            watches.add(new LeafOutageState(watches.size()));
        }
        var outputBuffer = new OutputBuffer(types, out);
        for (long next = nextTime();
                next != EventTime.END && next < watermark && ledger.isReady(next, watermark);
                next = nextTime()) {
            now = next;
            ledger.readFor(now);
            scheduleNews();
            Span rows = ledger.rowSpan().orElse(null);
            outputBuffer.at(now);
            lookBack(rows == null ? EventTime.END : rows.start(), outputBuffer);
            if (rows != null && now >= rows.end() && watermark == EventTime.END) {
                break;
            }
            while (!agenda.isEmpty() && agenda.first().due <= now) {
                LeafOutageState watch = agenda.first();
                schedule(
                        watch,
                        rows == null
                                ? EventTime.END
                                : now < rows.start() ? rows.start() : look(watch, rows.start(), outputBuffer));
            }
        }
        outputBuffer.flush();
        if (ledger.lookahead() == EventTime.END) {
            ledger.readFor(now);
            voided.clear();
            return watermark == EventTime.END ? watermark : EventTime.BEGINNING;
        }
        ledger.forgetBefore(() -> watches.stream()
                .filter(watch -> watch.outage.isEmpty() && watch.due != EventTime.END)
                .mapToLong(watch -> watch.from)
                .reduce(now, Math::min));
        return EventTime.plus(watermark, -ledger.lookahead());
    }

    @Override
    public Optional<Runnable> refresh(int input, Refresh table) {
        return Optional.of(ledger.refresh(input, table));
    }

    private long nextTime() {
        boolean hasNews = ledger.evidenceStore().changedLeaves().isAll();
        return Math.max(
                now,
                hasNews ? now : Math.min(ledger.nextNews(), agenda.isEmpty() ? EventTime.END : agenda.first().due));
    }

    private void scheduleNews() {
        ChangedLeaves changedLeaves = ledger.evidenceStore().changedLeaves();
        if (changedLeaves.isAll()) {
            watches.forEach(watch -> schedule(watch, now));
        }
        IntStream.of(changedLeaves.take())
                .filter(leaf -> leaf < watches.size())
                .forEach(leaf -> schedule(watches.get(leaf), now));
    }

    private void schedule(LeafOutageState watch, long due) {
        agenda.remove(watch);
        watch.due = due;
        if (due != EventTime.END) {
            agenda.add(watch);
        }
    }

    /** Reports what has begun and ended by now, and says when to look again. */
    private long look(LeafOutageState watch, long firstRow, OutputBuffer out) {
        watch.from = Math.max(watch.from, firstRow);
        LeafEvidence evidence = ledger.evidenceStore().find(watch.leaf, new Span(watch.from, EventTime.END), false);
        IntervalSet gaps = evidence.expected().without(evidence.vouched());
        int gap = 0;
        if (!watch.outage.isEmpty()) {
            long end = gaps.covers(watch.from, watch.from + 1) ? gaps.end(gap++) : watch.from;
            if (end > now) {
                return end;
            }
            if (end > watch.from && watch.outage.equals(EvidenceCollector.SILENT)) {
                watch.outage = ledger.evidenceStore().reason(watch.leaf, new Span(watch.from, end));
            }
            report(watch, end, out);
        }
        for (; gap < gaps.size(); gap++) {
            long reportable = EventTime.plus(gaps.start(gap), least - 1);
            watch.from = Math.min(gaps.start(gap), now + 1);
            if (reportable > now) {
                return reportable;
            }
            if (gaps.end(gap) > reportable) {
                watch.outage = ledger.evidenceStore().reason(watch.leaf, new Span(watch.from, gaps.end(gap)));
                report(watch, null, out);
                if (gaps.end(gap) > now) {
                    return gaps.end(gap);
                }
                report(watch, gaps.end(gap), out);
            }
        }
        watch.from = now + 1;
        return EventTime.END;
    }

    /** Reports the gaps that losses have left in times that were dealt with. */
    private void lookBack(long firstRow, OutputBuffer out) {
        for (VoidedSpan loss : voided) {
            for (int leaf : loss.leaves) {
                long start = Math.max(loss.span.start(), firstRow);
                long end = leaf < watches.size() ? Math.min(loss.span.end(), watches.get(leaf).from) : start;
                if (start < end) {
                    var gaps = new IntervalSet();
                    ledger.evidenceStore()
                            .find(leaf, new Span(start, end), false)
                            .gapsInto(gaps);
                    gaps.within(
                            new Span(start, end),
                            (since, until) -> out.insert(rowOf(
                                    leaf, since, until, ledger.evidenceStore().reason(leaf, new Span(since, until)))));
                }
            }
        }
        voided.clear();
    }

    private BoxedRow rowOf(int leaf, long since, @Nullable Long until, String reason) {
        return BoxedRow.of(ledger.evidenceStore().roster().leaves().columns(), leaf)
                .plus(BoxedRow.ofValues(since, until, reason));
    }

    private void report(LeafOutageState watch, @Nullable Long until, OutputBuffer out) {
        out.insert(rowOf(watch.leaf, watch.from, until, watch.outage));
        if (until != null) {
            watch.outage = "";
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
                !watches.isEmpty() && !ledger.evidenceStore().changedLeaves().isAll());
        out.writeInt(watches.size());
        for (LeafOutageState watch : watches) {
            out.writeLong(watch.from);
            out.writeString(watch.outage);
            out.writeLong(watch.due);
        }
    }

    @Override
    public void restore(StateReader in) {
        ledger.restore(in);
        now = in.readLong();
        if (in.readBoolean()) {
            ledger.evidenceStore().changedLeaves().take();
        }
        for (int left = in.readInt(); left > 0; left--) {
            var watch = new LeafOutageState(watches.size());
            watches.add(watch);
            watch.from = in.readLong();
            watch.outage = in.readString();
            schedule(watch, in.readLong());
        }
    }

    @Override
    public long footprint() {
        return ledger.footprint() + 100L * watches.size();
    }
}
