package weir.completeness.evaluation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.ledger.EvidenceLedger;
import weir.completeness.ledger.LeafEvidence;
import weir.completeness.ledger.LeavesWithNewEvidence;
import weir.completeness.time.IntervalSet;

/**
 * Tells which scopes of open windows may have another label, after their ledgers have read on. It remembers what each leaf added to each
 * scope, so news of a leaf costs one look at that leaf for each open window that it concerns, however large its group is.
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

    /** Hears the news that may concern scopes which are not watched. */
    public interface NewsListener {
        void ofLeaf(int ledger, int leaf, long start, long end);

        void ofAnyLeaf(Span times);
    }

    private static final Span ALWAYS = new Span(EventTime.BEGINNING, EventTime.END);
    private static final int BYTES_PER_LEAF = 24;
    private static final int BYTES_PER_LEAF_WITH_AMOUNTS = 48;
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
    private static class LeafWatch<T> {
        final RegionWatch<T> watch;
        boolean hasGaps;
        boolean hasProof;

        @Nullable
        LeafWatch<T> next;

        LeafWatch(RegionWatch<T> watch) {
            this.watch = watch;
        }
    }

    private static final class LeafWatchWithAmounts<T> extends LeafWatch<T> {
        double vouched;
        double unvouched;
        double missing;

        LeafWatchWithAmounts(RegionWatch<T> watch) {
            super(watch);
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

    /** No region that is watched ends later. */
    private long watchedUntil = EventTime.BEGINNING;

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
            LeafWatch<T> own = detail == Detail.STATUS ? new LeafWatch<>(watch) : new LeafWatchWithAmounts<>(watch);
            update(own, leaf);
            own.next = onlyWatched(first.get(leaf));
            first.set(leaf, own);
        }
        watchedUntil = Math.max(watchedUntil, region.span().end());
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

    /** Frees at once the heap of the watches that have been stopped. */
    public void dropStopped() {
        lists.forEach(own -> own.first.replaceAll(ScopeLabelChangeDetector::onlyWatched));
        watchedUntil = bytes == 0 ? EventTime.BEGINNING : watchedUntil;
    }

    /**
     * Reports the watched scopes whose labels may have changed since the last call, some perhaps twice.
     *
     * @return false if that could be any, and their regions may have changed too. Every watch has then ended
     */
    public boolean takeNews(Consumer<T> changed, NewsListener listener) {
        Span ofAll = evaluator.takeNewsOfAll();
        boolean known = ofAll == null && hasStarted;
        if (!known) {
            listener.ofAnyLeaf(ofAll == null || !hasStarted ? ALWAYS : ofAll);
        }
        for (int ledger = 0; ledger < lists.size(); ledger++) {
            LeafLists<T> own = lists.get(ledger);
            LeavesWithNewEvidence news = own.ledger.evidenceStore().changedLeaves();
            known &= !news.isAll()
                    && own.first.size() == own.ledger.evidenceStore().leafCount();
            if (news.isAll()) {
                listener.ofAnyLeaf(news.timesOfAll());
            }
        }
        for (int ledger = 0; ledger < lists.size(); ledger++) {
            LeafLists<T> own = lists.get(ledger);
            LeavesWithNewEvidence news = own.ledger.evidenceStore().changedLeaves();
            for (int leaf : news.takeWithTimes()) {
                if (known && news.startOf(leaf) < watchedUntil) {
                    look(own.first, leaf, news, changed);
                }
                listener.ofLeaf(ledger, leaf, news.startOf(leaf), news.endOf(leaf));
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
        watchedUntil = EventTime.BEGINNING;
        hasStarted = true;
    }

    private void look(List<@Nullable LeafWatch<T>> first, int leaf, LeavesWithNewEvidence news, Consumer<T> changed) {
        LeafWatch<T> own = watched(first.get(leaf));
        first.set(leaf, own);
        for (; own != null; own = own.next) {
            Span span = own.watch.region.span();
            if (span.start() < news.endOf(leaf) && news.startOf(leaf) < span.end() && update(own, leaf)) {
                for (ScopeWatch<T> reader : own.watch.readers) {
                    if (reader.active) {
                        changed.accept(reader.scope);
                    }
                }
            }
            own.next = watched(own.next);
        }
    }

    /** A list without the regions that are no longer watched. */
    private static <T> @Nullable LeafWatch<T> onlyWatched(@Nullable LeafWatch<T> list) {
        LeafWatch<T> first = watched(list);
        for (LeafWatch<T> own = first; own != null; own = own.next) {
            own.next = watched(own.next);
        }
        return first;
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
        if (!(own instanceof LeafWatchWithAmounts<T> last)) {
            return hadGaps != (watch.leavesWithGaps > 0) || hadProof != (watch.leavesWithProof > 0);
        }
        double vouched = evidence.vouched().length();
        double unvouched = gaps.length();
        boolean differs = vouched != last.vouched
                || unvouched != last.unvouched
                || Double.compare(evidence.missing(), last.missing) != 0;
        last.vouched = vouched;
        last.unvouched = unvouched;
        last.missing = evidence.missing();
        return differs || (detail == Detail.TIMES && own.hasGaps && own.hasProof);
    }

    private long bytesOf(ScopeLeavesAndTimeSpan region) {
        long ofLeaf = detail == Detail.STATUS ? BYTES_PER_LEAF : BYTES_PER_LEAF_WITH_AMOUNTS;
        return BYTES_PER_REGION + ofLeaf * region.leaves().length;
    }

    /** An estimate of the heap that it holds, in bytes. */
    public long footprint() {
        return bytes;
    }
}
