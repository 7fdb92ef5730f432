package weir.completeness.evaluation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.api.time.EventTime;
import weir.completeness.ledger.EvidenceLedger;
import weir.completeness.ledger.LeafEvidence;
import weir.completeness.ledger.LeavesWithNewEvidence;
import weir.completeness.time.IntervalSet;

/**
 * Tells which scopes of open windows may have another label, after their ledgers have read on. It remembers what each leaf added to each
 * scope, so news of a leaf costs one look at that leaf for each open window, however large its group is.
 *
 * @param <T> what stands for a scope
 */
public final class ScopeLabelChangeDetector<T> {
    /** How much of a scope's evidence its labels show. */
    public enum Detail {
        /** Whether anything is vouched for, and whether everything is. */
        STATUS,
        /** How much is, and how many rows are missing. */
        AMOUNTS,
        /** Which times are. */
        TIMES
    }

    private static final int BYTES_PER_LEAF = 64;
    private static final int BYTES_PER_REGION = 160;

    /** The watch on one scope. */
    public static final class ScopeWatch<T> {
        private final T scope;
        private final List<ScopeLeavesAndTimeSpan> regions;
        private final List<RegionWatch<T>> watches;
        private boolean active = true;

        private ScopeWatch(T scope, List<ScopeLeavesAndTimeSpan> regions) {
            this.scope = scope;
            this.regions = regions;
            watches = new ArrayList<>(regions.size());
        }

        public List<ScopeLeavesAndTimeSpan> regions() {
            return regions;
        }

        public boolean hasGaps() {
            for (int part = 0; part < watches.size(); part++) {
                if (watches.get(part).leavesWithGaps > 0) {
                    return true;
                }
            }
            return false;
        }
    }

    /** Scopes whose rows compete share a region. */
    private static final class RegionWatch<T> {
        final ScopeLeavesAndTimeSpan region;
        final List<ScopeWatch<T>> readers = new ArrayList<>(1);
        int activeReaders;
        int leavesWithGaps;
        int leavesWithProof;

        RegionWatch(ScopeLeavesAndTimeSpan region) {
            this.region = region;
        }
    }

    /** What one leaf adds to a region. Those of a leaf form a list, which a region that is no longer watched leaves when it is next met. */
    private static final class LeafWatch<T> {
        final RegionWatch<T> watch;
        boolean hasGaps;
        boolean hasProof;
        double vouched;
        double unvouched;
        double missing;

        @Nullable
        LeafWatch<T> next;

        LeafWatch(RegionWatch<T> watch) {
            this.watch = watch;
        }
    }

    /** The first watch of each leaf of one ledger. */
    private static final class LeafLists<T> {
        final EvidenceLedger ledger;
        final List<@Nullable LeafWatch<T>> first = new ArrayList<>();

        LeafLists(EvidenceLedger ledger) {
            this.ledger = ledger;
        }
    }

    private final ScopeCoverageEvaluator evaluator;
    private final Detail detail;
    private final List<LeafLists<T>> lists;
    private final Map<ScopeLeavesAndTimeSpan, RegionWatch<T>> shared = new HashMap<>();
    private boolean hasStarted;
    private long bytes;

    public ScopeLabelChangeDetector(ScopeCoverageEvaluator evaluator, Detail detail) {
        this.evaluator = evaluator;
        this.detail = detail;
        lists = evaluator.ledgers().stream().map(LeafLists<T>::new).toList();
    }

    public boolean isIdle() {
        return bytes == 0;
    }

    /** The news must have been taken since the ledgers last read. */
    public ScopeWatch<T> watch(T scope, List<ScopeLeavesAndTimeSpan> regions) {
        var watch = new ScopeWatch<>(scope, regions);
        for (ScopeLeavesAndTimeSpan region : regions) {
            RegionWatch<T> part =
                    region.leaves().length > 1 ? shared.computeIfAbsent(region, this::start) : start(region);
            part.readers.add(watch);
            part.activeReaders++;
            watch.watches.add(part);
        }
        return watch;
    }

    private RegionWatch<T> start(ScopeLeavesAndTimeSpan region) {
        var watch = new RegionWatch<T>(region);
        int ledger = 0;
        while (!lists.get(ledger).ledger.equals(region.ledger())) {
            ledger++;
        }
        List<@Nullable LeafWatch<T>> first = lists.get(ledger).first;
        for (int leaf : region.leaves()) {
            var own = new LeafWatch<>(watch);
            update(own, leaf);
            own.next = watched(first.get(leaf));
            first.set(leaf, own);
            if (own.next != null) {
                own.next.next = watched(own.next.next);
            }
        }
        bytes += bytesOf(region);
        return watch;
    }

    public void stop(ScopeWatch<T> watch) {
        watch.active = false;
        for (RegionWatch<T> part : watch.watches) {
            if (--part.activeReaders == 0) {
                part.readers.clear();
                bytes -= bytesOf(part.region);
                if (part.region.leaves().length > 1) {
                    shared.remove(part.region);
                }
            }
        }
    }

    /**
     * Reports the scopes whose labels may have changed since the last call, some perhaps twice.
     *
     * @return false if that could be any, and their regions may have changed too. Every watch has then ended
     */
    public boolean takeNews(Consumer<T> changed) {
        boolean known = !evaluator.takeNewsOfAll() && hasStarted;
        for (int ledger = 0; ledger < lists.size(); ledger++) {
            LeafLists<T> own = lists.get(ledger);
            known &= !own.ledger.evidenceStore().changedLeaves().isAll()
                    && own.first.size() == own.ledger.evidenceStore().leafCount();
        }
        for (int ledger = 0; ledger < lists.size(); ledger++) {
            LeafLists<T> own = lists.get(ledger);
            LeavesWithNewEvidence news = own.ledger.evidenceStore().changedLeaves();
            for (int leaf : news.take()) {
                if (known) {
                    look(own.first, leaf, changed);
                }
            }
        }
        if (!known) {
            endAll();
        }
        return known;
    }

    private void endAll() {
        for (LeafLists<T> own : lists) {
            int leaves = own.ledger.evidenceStore().leafCount();
            if (bytes > 0) {
                own.first.clear();
            }
            while (own.first.size() < leaves) {
                own.first.add(null);
            }
        }
        shared.clear();
        bytes = 0;
        hasStarted = true;
    }

    private void look(List<@Nullable LeafWatch<T>> first, int leaf, Consumer<T> changed) {
        LeafWatch<T> own = watched(first.get(leaf));
        first.set(leaf, own);
        for (; own != null; own = own.next) {
            if (update(own, leaf)) {
                for (ScopeWatch<T> reader : own.watch.readers) {
                    if (reader.active) {
                        changed.accept(reader.scope);
                    }
                }
            }
            own.next = watched(own.next);
        }
    }

    /** The first in a list whose region is still watched. */
    private static <T> @Nullable LeafWatch<T> watched(@Nullable LeafWatch<T> list) {
        LeafWatch<T> own = list;
        while (own != null && own.watch.activeReaders == 0) {
            own = own.next;
        }
        return own;
    }

    /** Looks at a leaf again, and tells whether its region's labels may have changed. */
    private boolean update(LeafWatch<T> own, int leaf) {
        RegionWatch<T> watch = own.watch;
        LeafEvidence evidence = watch.region.find(leaf, detail != Detail.STATUS);
        IntervalSet gaps = evidence.gaps();
        boolean hadGaps = watch.leavesWithGaps > 0;
        boolean hadProof = watch.leavesWithProof > 0;
        watch.leavesWithGaps += (gaps.isEmpty() ? 0 : 1) - (own.hasGaps ? 1 : 0);
        watch.leavesWithProof += (evidence.vouched().isEmpty() ? 0 : 1) - (own.hasProof ? 1 : 0);
        own.hasGaps = !gaps.isEmpty();
        own.hasProof = !evidence.vouched().isEmpty();
        // How much of the time before the first row is vouched for counts in a way of its own.
        if (watch.region.span().start() == EventTime.BEGINNING) {
            return true;
        }
        if (detail == Detail.STATUS) {
            return hadGaps != (watch.leavesWithGaps > 0) || hadProof != (watch.leavesWithProof > 0);
        }
        double vouched = evidence.vouched().length();
        double unvouched = gaps.length();
        boolean differs = vouched != own.vouched
                || unvouched != own.unvouched
                || Double.compare(evidence.missing(), own.missing) != 0;
        own.vouched = vouched;
        own.unvouched = unvouched;
        own.missing = evidence.missing();
        return differs || (detail == Detail.TIMES && own.hasGaps && own.hasProof);
    }

    private static long bytesOf(ScopeLeavesAndTimeSpan region) {
        return BYTES_PER_REGION + (long) BYTES_PER_LEAF * region.leaves().length;
    }

    /** An estimate of the heap that it holds, in bytes. */
    public long footprint() {
        return bytes;
    }
}
