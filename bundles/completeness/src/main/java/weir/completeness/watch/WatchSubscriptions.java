package weir.completeness.watch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;
import weir.api.data.Batch;
import weir.api.operator.OperatorContext;
import weir.api.plan.Expression;
import weir.api.time.Span;
import weir.completeness.ledger.EvidenceLedger;
import weir.completeness.ledger.LeafEvidenceStore;
import weir.completeness.roster.PackedIntLists;
import weir.completeness.scope.LabelScope;

/** Which nodes each part of each watched query rests on, and for each node, the queries to tell of its news. */
final class WatchSubscriptions {
    /** What concerns one stream. */
    private static final class WatchersOfStream {
        final LeafEvidenceStore evidenceStore;
        final HierarchyGapTracker promotion;
        final RelevantLeafFinder leaves;
        final Map<Integer, List<Integer>> queriesOfStrangers = new HashMap<>();
        PackedIntLists queriesOfNodes = new PackedIntLists(0, new int[0], new int[0]);
        int knownLeaves;

        WatchersOfStream(EvidenceLedger ledger, OperatorContext context) {
            evidenceStore = ledger.evidenceStore();
            promotion = new HierarchyGapTracker(ledger);
            leaves = new RelevantLeafFinder(evidenceStore.roster(), context);
            knownLeaves = evidenceStore.roster().size();
        }
    }

    private final List<WatchedQueries.WatchedQuery> queries;
    private final List<WatchersOfStream> streams;

    /** For each shape, the account of each part. */
    private final int[][] accounts;

    /** The parts of all the queries are numbered in a row, and this is each query's first. */
    private final int[] firstParts;

    private final PackedIntLists nodesOfParts;
    private final Map<Integer, List<Integer>> strangersOfParts = new HashMap<>();

    WatchSubscriptions(WatchedQueries watched, List<EvidenceLedger> ledgers, OperatorContext context) {
        queries = watched.queries();
        streams = ledgers.stream()
                .map(ledger -> new WatchersOfStream(ledger, context))
                .toList();
        accounts = watched.shapes().stream()
                .map(shape ->
                        shape.parts().mapToInt(LabelScope.StreamScope::account).toArray())
                .toArray(int[][]::new);
        firstParts = new int[queries.size() + 1];
        Arrays.setAll(
                firstParts,
                query -> query == 0
                        ? 0
                        : firstParts[query - 1] + queries.get(query - 1).partCount());
        var ofParts = new PackedIntLists.ListsBuilder();
        for (int account = 0; account < streams.size(); account++) {
            WatchersOfStream stream = streams.get(account);
            var ofNodes = new PackedIntLists.ListsBuilder();
            forEachPart(account, (query, part, condition) -> {
                for (int node : stream.leaves.nodesFor(condition)) {
                    ofParts.add(part, node);
                    ofNodes.add(node, query);
                }
            });
            stream.queriesOfNodes =
                    ofNodes.build(stream.evidenceStore.roster().tree().size());
        }
        nodesOfParts = ofParts.build(firstParts[queries.size()]);
    }

    /** Promotes the news of every stream, and tells of each query that it concerns, perhaps more than once. */
    void update(IntToLongFunction horizonOfAccount, IntConsumer concerned) {
        for (int account = 0; account < streams.size(); account++) {
            WatchersOfStream stream = streams.get(account);
            while (stream.knownLeaves < stream.evidenceStore.leafCount()) {
                subscribeStranger(account, stream.knownLeaves++);
            }
            int treeSize = stream.evidenceStore.roster().tree().size();
            stream.promotion.update(horizonOfAccount.applyAsLong(account), node -> {
                if (node < treeSize) {
                    stream.queriesOfNodes.forEach(node, concerned);
                } else {
                    stream.queriesOfStrangers.getOrDefault(node, List.of()).forEach(concerned::accept);
                }
            });
        }
    }

    private void subscribeStranger(int account, int leaf) {
        WatchersOfStream stream = streams.get(account);
        Batch stranger = stream.evidenceStore.leavesFrom(leaf).slice(0, 1);
        int node = stream.promotion.nodeOf(leaf);
        forEachPart(account, (query, part, condition) -> {
            if (stream.leaves.reaches(condition, stranger)) {
                strangersOfParts
                        .computeIfAbsent(part, unused -> new ArrayList<>())
                        .add(node);
                stream.queriesOfStrangers
                        .computeIfAbsent(node, unused -> new ArrayList<>())
                        .add(query);
            }
        });
    }

    HierarchyGapTracker promotion(int account) {
        return streams.get(account).promotion;
    }

    /** The number of a query's part among those of all the queries. */
    int part(int query, int ownPart) {
        return firstParts[query] + ownPart;
    }

    boolean hasGap(int part, HierarchyGapTracker promotion, Span span) {
        for (int index = nodeCount(part) - 1; index >= 0; index--) {
            if (promotion.hasGap(node(part, index), span)) {
                return true;
            }
        }
        return false;
    }

    /** Whether a part has a leaf of the roster. */
    boolean hasLeaf(int part) {
        return nodesOfParts.size(part) > 0;
    }

    int nodeCount(int part) {
        return nodesOfParts.size(part)
                + (strangersOfParts.isEmpty() ? 0 : strangersOf(part).size());
    }

    int node(int part, int index) {
        int ofRoster = nodesOfParts.size(part);
        return index < ofRoster
                ? nodesOfParts.get(part, index)
                : strangersOf(part).get(index - ofRoster);
    }

    long footprint() {
        return 16L * firstParts[queries.size()]
                + streams.stream()
                        .mapToLong(stream -> stream.promotion.footprint())
                        .sum();
    }

    private List<Integer> strangersOf(int part) {
        return strangersOfParts.getOrDefault(part, List.of());
    }

    private void forEachPart(int account, ScopePartConsumer taker) {
        for (int query = 0; query < queries.size(); query++) {
            int[] own = accounts[queries.get(query).shape()];
            for (int part = 0; part < own.length; part++) {
                if (own[part] == account) {
                    taker.take(query, part(query, part), queries.get(query).condition(part));
                }
            }
        }
    }

    @FunctionalInterface
    private interface ScopePartConsumer {
        void take(int query, int part, Expression condition);
    }
}
