package weir.completeness.evaluation;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.ledger.LeafEvidence;
import weir.completeness.ledger.LeafEvidenceStore;
import weir.completeness.roster.Roster;
import weir.completeness.time.IntervalSet;

/** Puts into words the highest nodes, and the times, that are or are not vouched for. */
final class CoverageDescriber {
    private static final int MOST_NAMED = 5;

    private final boolean vouched;
    private final List<String> named = new ArrayList<>();
    private int others;

    CoverageDescriber(boolean vouched) {
        this.vouched = vouched;
    }

    /** @param withStream whether the scope has other streams, so that this one must be named */
    void add(ScopeLeavesAndTimeSpan region, boolean withStream) {
        LeafEvidenceStore evidenceStore = region.ledger().evidenceStore();
        var times = new TreeMap<Integer, IntervalSet>();
        for (int leaf : region.leaves()) {
            LeafEvidence evidence = region.find(leaf);
            if (!evidence.expected().isEmpty()) {
                times.put(
                        leaf,
                        vouched
                                ? evidence.vouched().without(new IntervalSet())
                                : evidence.expected().without(evidence.vouched()));
            }
        }
        String stream = region.ledger().account().stream().name();
        Roster roster = evidenceStore.roster();
        List<String> levels =
                roster.levels().isEmpty() ? List.of() : roster.levels().get(0);
        var namer = new NodeNamer(region, levels, times, withStream ? stream + " " : "");
        namer.describe(
                "all of " + stream, List.copyOf(times.headMap(roster.size()).keySet()), 0, new IntervalSet());
        times.tailMap(roster.size())
                .forEach((leaf, intervalSet) -> name(namer.prefix + evidenceStore.nameOf(leaf), intervalSet, region));
    }

    void addUnknown() {
        if (!vouched) {
            named.add("all that an operator reads which declares nothing of its scope");
        }
    }

    private void name(String node, IntervalSet times, ScopeLeavesAndTimeSpan region) {
        for (int index = 0; index < times.size(); index++) {
            if (named.size() >= MOST_NAMED) {
                others++;
            } else {
                LeafEvidenceStore evidenceStore = region.ledger().evidenceStore();
                named.add(node
                        + (times.start(index) == EventTime.BEGINNING
                                ? ""
                                : " from " + evidenceStore.shown(times.start(index)))
                        + (times.end(index) == EventTime.END ? "" : " until " + evidenceStore.shown(times.end(index))));
            }
        }
    }

    /** The text, or null if there is nothing to name. */
    @Nullable
    String text() {
        return named.isEmpty() ? null : String.join("; ", named) + (others == 0 ? "" : "; and " + others + " more");
    }

    private final class NodeNamer {
        final ScopeLeavesAndTimeSpan region;
        final List<String> levels;
        final Map<Integer, IntervalSet> times;
        final String prefix;

        NodeNamer(ScopeLeavesAndTimeSpan region, List<String> levels, Map<Integer, IntervalSet> times, String prefix) {
            this.region = region;
            this.levels = levels;
            this.times = times;
            this.prefix = prefix;
        }

        /** Whether the area has every leaf in service of the node above a leaf. */
        private boolean isWhole(int leaf, int level) {
            Roster roster = region.ledger().evidenceStore().roster();
            return (level > 0 && level == levels.size())
                    || !roster.tree().anyLeafUnder(roster.tree().ancestor(leaf, level), other -> {
                        Span service = roster.inService(other, region.span());
                        return service.start() < service.end() && !times.containsKey(other);
                    });
        }

        /** Names the times that all of a node's leaves share and no higher node did, and then turns to its children. */
        void describe(String node, List<Integer> leaves, int level, IntervalSet above) {
            if (leaves.isEmpty()) {
                return;
            }
            IntervalSet shared = isWhole(leaves.get(0), level)
                    ? IntervalSet.of(region.span().start(), region.span().end())
                    : new IntervalSet();
            for (int leaf : leaves) {
                shared = shared.without(shared.without(times.getOrDefault(leaf, shared)));
            }
            name(node, shared.without(above), region);
            LeafEvidenceStore evidenceStore = region.ledger().evidenceStore();
            var children = new LinkedHashMap<String, List<Integer>>();
            for (int leaf : leaves) {
                String child = level < levels.size()
                        ? levels.get(level) + " "
                                + evidenceStore
                                        .roster()
                                        .column(levels.get(level))
                                        .value(leaf)
                        : evidenceStore.nameOf(leaf);
                children.computeIfAbsent(child, unused -> new ArrayList<>()).add(leaf);
            }
            IntervalSet told = shared;
            if (level < levels.size()) {
                children.forEach((child, own) -> describe(prefix + child, own, level + 1, told));
            } else if (leaves.size() > 1) {
                leaves.forEach(leaf -> name(
                        prefix + evidenceStore.nameOf(leaf),
                        times.getOrDefault(leaf, told).without(told),
                        region));
            }
        }
    }
}
