package weir.completeness.watch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.operator.Output;
import weir.completeness.evaluation.VouchedShare;
import weir.completeness.scope.LabelScope;
import weir.completeness.time.SparseIntSet;

/** The watched queries that differ only in their leaves. It judges them by the nodes that they subscribe to, and gives their notices. */
final class WatchedQueryGroup {
    private final LabelScope scope;
    private final WatchedQueryWindows windows;
    private final WatchSubscriptions subscriptions;
    private final WatchNoticeBuffer notices;

    /** The numbers of its queries. They go by their places here. */
    private final int[] queries;

    /** That of each part's stream. */
    private final HierarchyGapTracker[] promotions;

    /** The queries whose scope is never empty, so that no gap means COMPLETE. */
    private final BitSet alwaysScoped = new BitSet();

    private final SparseIntSet dirty = new SparseIntSet();

    WatchedQueryGroup(
            LabelScope scope,
            int[] queries,
            WatchedQueryWindows windows,
            WatchSubscriptions subscriptions,
            WatchNoticeBuffer notices) {
        this.scope = scope;
        this.queries = queries;
        this.windows = windows;
        this.subscriptions = subscriptions;
        this.notices = notices;
        promotions = scope.parts()
                .map(part -> subscriptions.promotion(part.account()))
                .toArray(HierarchyGapTracker[]::new);
        if (!scope.hasUnknown() && Stream.of(promotions).allMatch(HierarchyGapTracker::isAlwaysInService)) {
            IntStream.range(0, queries.length)
                    .filter(place -> IntStream.range(0, promotions.length)
                            .allMatch(own -> subscriptions.hasLeaf(part(place, own))))
                    .forEach(alwaysScoped::set);
        }
    }

    void mark(int place) {
        dirty.add(place);
    }

    /** @param anyNews whether any query may have changed, marked or not */
    void look(long now, boolean ended, boolean anyNews, Output out) {
        List<WatchedQueryWindows.OpenWindow> opened = windows.openDue(now, ended);
        List<WatchedQueryWindows.OpenWindow> open = windows.open();
        int[] marked = dirty.take();
        while (!open.isEmpty() && open.get(0).span().end() - 1 <= now) {
            WatchedQueryWindows.OpenWindow window = open.remove(0);
            for (int place : marked) {
                window.announced().clear(place);
            }
            close(window, anyNews ? new BitSet() : window.announced(), out);
        }
        for (WatchedQueryWindows.OpenWindow window : open) {
            boolean all = anyNews || opened.contains(window);
            int count = !windows.counts(window) ? 0 : all ? queries.length : marked.length;
            for (int index = 0; index < count; index++) {
                revise(all ? index : marked[index], window, now, out);
            }
        }
    }

    private void revise(int place, WatchedQueryWindows.OpenWindow window, long now, Output out) {
        boolean announced = window.announced().get(place);
        boolean hasGap = hasGap(place, window);
        if (announced == hasGap) {
            VouchedShare share = prove(place, window, hasGap);
            if (share.isComplete() != announced) {
                window.announced().flip(place);
                notices.add(now, queries[place], window.bounds(), share, false, out);
            }
        }
    }

    /** @param unchanged the queries that were found COMPLETE, and have had no news since */
    private void close(WatchedQueryWindows.OpenWindow window, BitSet unchanged, Output out) {
        if (!windows.counts(window)) {
            return;
        }
        // Parts that ask the same of one stream share the nodes that have been promised.
        var shared = new HashMap<List<Object>, BitSet>();
        var promised = new BitSet[promotions.length];
        Arrays.setAll(
                promised,
                own -> shared.computeIfAbsent(List.of(promotions[own], window.spans()[own]), unused -> new BitSet()));
        for (int place = 0; place < queries.length; place++) {
            VouchedShare share = unchanged.get(place) ? VouchedShare.FULL : prove(place, window, hasGap(place, window));
            if (share.isComplete()) {
                promise(place, window, promised);
            }
            notices.add(window.span().end() - 1, queries[place], window.bounds(), share, true, out);
        }
    }

    private boolean hasGap(int place, WatchedQueryWindows.OpenWindow window) {
        for (int own = 0; own < promotions.length; own++) {
            if (subscriptions.hasGap(part(place, own), promotions[own], window.spans()[own])) {
                return true;
            }
        }
        return false;
    }

    private VouchedShare prove(int place, WatchedQueryWindows.OpenWindow window, boolean hasGap) {
        return !hasGap && alwaysScoped.get(place) && window.asksOfEachPart()
                ? VouchedShare.FULL
                : proveByNodes(place, window);
    }

    private VouchedShare proveByNodes(int place, WatchedQueryWindows.OpenWindow window) {
        var shares = new ArrayList<VouchedShare>(promotions.length);
        for (int own = 0; own < promotions.length; own++) {
            int part = part(place, own);
            VouchedShare share = VouchedShare.EMPTY;
            for (int index = subscriptions.nodeCount(part) - 1; index >= 0; index--) {
                share = share.plus(promotions[own].prove(subscriptions.node(part, index), window.spans()[own]));
            }
            shares.add(share);
        }
        return VouchedShare.of(scope, shares.iterator());
    }

    private void promise(int place, WatchedQueryWindows.OpenWindow window, BitSet[] promised) {
        for (int own = 0; own < promotions.length; own++) {
            int part = part(place, own);
            for (int index = subscriptions.nodeCount(part) - 1; index >= 0; index--) {
                promotions[own].promise(subscriptions.node(part, index), window.spans()[own], promised[own]);
            }
        }
    }

    private int part(int place, int own) {
        return subscriptions.part(queries[place], own);
    }
}
