package weir.completeness.evaluation;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.OperatorContext;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.completeness.ledger.LeafEvidenceStore;
import weir.completeness.scope.ScopeRowSelector;
import weir.support.keys.KeyIndex;
import weir.support.rows.BoxedRow;

/** The leaves that a {@link ScopeRowSelector} picks, in groups by the values of its pins. It takes in strangers as they turn up. */
final class ScopeLeafGroups {
    private static final int[] NO_LEAVES = {};

    private final LeafEvidenceStore evidenceStore;
    private final List<Evaluator> pins;
    private final List<Evaluator> conditions;
    private final @Nullable List<Evaluator> shared;
    private final List<Evaluator> laterConditions;
    private final List<Type> pinTypes;
    private final KeyIndex groups;

    /** The groups that single rows have asked for. */
    private final Map<BoxedRow, Integer> byPins = new HashMap<>();

    private final KeyIndex partitions;
    private int[] groupOfLeaf = {};
    private int[] partitionOfLeaf = {};
    private final BitSet chosen = new BitSet();
    private final BitSet allowed = new BitSet();
    private int[][] leavesOfGroup = {};

    ScopeLeafGroups(ScopeRowSelector selector, LeafEvidenceStore evidenceStore, OperatorContext context) {
        this.evidenceStore = evidenceStore;
        Schema columns = evidenceStore.roster().columns();
        List<Expression> pinned =
                selector.pins().stream().map(Assignment::expression).toList();
        List<Expression> keys = selector.shared();
        pins = NullOnErrorEvaluator.compile(pinned, columns, context);
        conditions = NullOnErrorEvaluator.compile(selector.conditions(), columns, context);
        shared = keys == null ? null : NullOnErrorEvaluator.compile(keys, columns, context);
        laterConditions = NullOnErrorEvaluator.compile(selector.laterConditions(), columns, context);
        pinTypes = pinned.stream().map(Expression::type).toList();
        groups = new KeyIndex(pinTypes);
        partitions = new KeyIndex(Stream.ofNullable(keys)
                .flatMap(List::stream)
                .map(Expression::type)
                .toList());
    }

    int size() {
        update();
        return groups.size();
    }

    /** The group of each row's values of the pins, or {@link KeyIndex#ABSENT}. */
    int[] find(List<Column> pinned, int rows) {
        update();
        return groups.find(pinned, rows);
    }

    /** The same for one row. */
    int find(BoxedRow pinned) {
        update();
        Integer known = byPins.get(pinned);
        if (known != null) {
            return known;
        }
        int group = groups.find(BoxedRow.toColumns(pinTypes, List.of(pinned)), 1)[0];
        if (group != KeyIndex.ABSENT) {
            byPins.put(pinned, group);
        }
        return group;
    }

    BoxedRow pinsOf(int group) {
        return BoxedRow.of(groups.keys(new int[] {group}), 0);
    }

    BoxedRow pinsOfLeaf(int leaf) {
        update();
        return pinsOf(groupOfLeaf[leaf]);
    }

    int[] leavesOf(int group) {
        return group == KeyIndex.ABSENT ? NO_LEAVES : leavesOfGroup[group];
    }

    private void update() {
        if (groupOfLeaf.length != evidenceStore.leafCount()) {
            addNewLeaves();
        }
    }

    private void addNewLeaves() {
        while (groupOfLeaf.length < evidenceStore.leafCount()) {
            Batch leaves = evidenceStore.leavesFrom(groupOfLeaf.length);
            mark(chosen, conditions, leaves);
            mark(allowed, laterConditions, leaves);
            int[] own = groups.add(Evaluator.evaluateAll(pins, leaves), leaves.size());
            partitionOfLeaf = joined(
                    partitionOfLeaf,
                    shared == null ? own : partitions.add(Evaluator.evaluateAll(shared, leaves), leaves.size()));
            groupOfLeaf = joined(groupOfLeaf, own);
        }
        leavesOfGroup = listed(chosen, groupOfLeaf, groups.size());
        if (shared != null) {
            int[][] leavesOfPartition = listed(allowed, partitionOfLeaf, partitions.size());
            Arrays.setAll(
                    leavesOfGroup,
                    group -> IntStream.of(leavesOfGroup[group])
                            .map(leaf -> partitionOfLeaf[leaf])
                            .distinct()
                            .mapToObj(partition -> leavesOfPartition[partition])
                            .reduce(ScopeLeafGroups::joined)
                            .orElse(NO_LEAVES));
        }
    }

    private void mark(BitSet meeting, List<Evaluator> tests, Batch leaves) {
        List<Column> met = Evaluator.evaluateAll(tests, leaves);
        IntStream.range(0, leaves.size())
                .filter(row -> met.stream().allMatch(test -> ((BooleanColumn) test).isTrue(row)))
                .forEach(row -> meeting.set(groupOfLeaf.length + row));
    }

    /** For each number, those of some leaves that have it. */
    private static int[][] listed(BitSet leaves, int[] numberOfLeaf, int numbers) {
        var counts = new int[numbers];
        leaves.stream().forEach(leaf -> counts[numberOfLeaf[leaf]]++);
        var lists = new int[numbers][];
        Arrays.setAll(lists, number -> new int[counts[number]]);
        leaves.stream().forEach(leaf -> {
            int[] list = lists[numberOfLeaf[leaf]];
            list[list.length - counts[numberOfLeaf[leaf]]--] = leaf;
        });
        return lists;
    }

    private static int[] joined(int[] first, int[] second) {
        return IntStream.concat(IntStream.of(first), IntStream.of(second)).toArray();
    }
}
