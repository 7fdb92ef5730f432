package weir.completeness.watch;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.evaluation.ScopeLeavesAndTimeSpan;
import weir.completeness.evaluation.VouchedShare;
import weir.completeness.ledger.EvidenceLedger;
import weir.completeness.ledger.LeafEvidenceStore;
import weir.completeness.roster.RosterTree;
import weir.completeness.time.IntervalSet;
import weir.completeness.time.IntervalSetTable;

/**
 * For each node of a stream's tree, the gaps: the times at which some leaf under it is in service and not vouched for. A time is
 * promoted to a node when no child has a gap there, and a void takes that back in the same way. Strangers are numbered on from the
 * tree's nodes, and have no parent. All of it can be worked out anew from the evidence store, so none is saved.
 */
final class HierarchyGapTracker {

    private final EvidenceLedger ledger;
    private final RosterTree tree;
    private final IntervalSetTable gaps;

    /** The inner nodes, counted from the first, whose children have changed, each within its span of {@link #changedTimes}. */
    private final BitSet stale = new BitSet();

    private final long[] changedTimes;

    /** For each inner node, the child that last held it back, which will likely do so again. */
    private final int[] laggards;

    /** By span, what has been worked out of the inner nodes since the last news. */
    private final Map<Span, Map<Integer, VouchedShare>> shares = new HashMap<>();

    private final IntervalSet found = new IntervalSet();
    private final IntervalSet.IntervalConsumer addFound = found::add;

    HierarchyGapTracker(EvidenceLedger ledger) {
        this.ledger = ledger;
        tree = ledger.evidenceStore().roster().tree();
        gaps = new IntervalSetTable(tree.size());
        changedTimes = new long[2 * (tree.size() - tree.leafCount())];
        laggards = new int[tree.size() - tree.leafCount()];
    }

    int nodeOf(int leaf) {
        return tree.isLeaf(leaf) ? leaf : leaf - tree.leafCount() + tree.size();
    }

    private int leafOf(int node) {
        return tree.isLeaf(node) ? node : node - tree.size() + tree.leafCount();
    }

    /** Whether each leaf of the roster is expected at every time. */
    boolean isAlwaysInService() {
        return ledger.evidenceStore().roster().isAlwaysInService();
    }

    private boolean isInner(int node) {
        return !tree.isLeaf(node) && node < tree.size();
    }

    /**
     * Takes in the evidence store's news, and tells of each node whose gaps that changed.
     *
     * @param horizon nobody will ask about an earlier time again
     */
    void update(long horizon, IntConsumer changed) {
        LeafEvidenceStore evidenceStore = ledger.evidenceStore();
        shares.clear();
        gaps.growTo(nodeOf(evidenceStore.leafCount()));
        var asked = new Span(horizon, EventTime.END);
        boolean all = evidenceStore.changedLeaves().isAll();
        int[] touched = evidenceStore.changedLeaves().take();
        for (int leaf : all ? IntStream.range(0, evidenceStore.leafCount()).toArray() : touched) {
            evidenceStore.find(leaf, asked, false).gapsInto(found);
            replace(nodeOf(leaf), asked, changed);
        }
        for (int index = stale.nextSetBit(0); index >= 0; index = stale.nextSetBit(index + 1)) {
            var span = new Span(changedTimes[2 * index], changedTimes[2 * index + 1]);
            gatherChildren(index, span);
            replace(tree.leafCount() + index, span, changed);
        }
        stale.clear();
        ledger.forgetBefore(() -> {
            gaps.forgetBefore(horizon);
            return horizon;
        });
    }

    private void gatherChildren(int index, Span span) {
        int[] children = tree.children(tree.leafCount() + index);
        found.clear();
        for (int left = children.length; left > 0; left--) {
            gaps.within(children[laggards[index]], span, addFound);
            if (found.covers(span.start(), span.end())) {
                return;
            }
            laggards[index] = (laggards[index] + 1) % children.length;
        }
    }

    /** Gives a node the gaps that were found, within a span. */
    private void replace(int node, Span span, IntConsumer changed) {
        Span difference = gaps.replaceWithin(node, span, found);
        if (difference == null) {
            return;
        }
        changed.accept(node);
        int ways = tree.isLeaf(node) ? tree.hierarchies() : isInner(node) ? 1 : 0;
        for (int hierarchy = 0; hierarchy < ways; hierarchy++) {
            int parent = tree.parent(hierarchy, node);
            if (parent != RosterTree.NONE) {
                markStale(parent - tree.leafCount(), difference);
            }
        }
    }

    private void markStale(int index, Span span) {
        boolean known = stale.get(index);
        changedTimes[2 * index] = known ? Math.min(changedTimes[2 * index], span.start()) : span.start();
        changedTimes[2 * index + 1] = known ? Math.max(changedTimes[2 * index + 1], span.end()) : span.end();
        stale.set(index);
    }

    boolean hasGap(int node, Span span) {
        return gaps.overlaps(node, span);
    }

    /** How much of a span is vouched for under a node. It looks below a node only where that has a gap. */
    VouchedShare prove(int node, Span span) {
        boolean bounded = span.start() != EventTime.BEGINNING;
        if (node < tree.size() && bounded && isAlwaysInService() && !hasGap(node, span)) {
            return new VouchedShare((double) tree.leavesUnder(node) * (double) (span.end() - span.start()), 0, 0);
        }
        if (!isInner(node)) {
            return new ScopeLeavesAndTimeSpan(ledger, new int[] {leafOf(node)}, span, false, null).share();
        }
        Map<Integer, VouchedShare> known = shares.computeIfAbsent(span, unused -> new HashMap<>());
        VouchedShare share = known.get(node);
        if (share == null) {
            share = VouchedShare.EMPTY;
            for (int child : tree.children(node)) {
                share = share.plus(prove(child, span));
            }
            known.put(node, share);
        }
        return share;
    }

    /**
     * Notes that a span was given out as COMPLETE for all under a node.
     *
     * @param done the nodes for which that has been noted
     */
    void promise(int node, Span span, BitSet done) {
        if (!done.get(node)) {
            done.set(node);
            if (isInner(node)) {
                for (int child : tree.children(node)) {
                    promise(child, span, done);
                }
            } else {
                ledger.evidenceStore().promise(leafOf(node), span);
            }
        }
    }

    long footprint() {
        return gaps.footprint();
    }
}
