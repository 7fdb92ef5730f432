package weir.completeness.roster;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import weir.api.data.Column;
import weir.support.keys.KeyIndex;

/**
 * The nodes of a roster's hierarchies, which share their leaves. The leaves keep their numbers, and every node has a lower one
 * than its parent. Nameless nodes are put in between wherever a node would have many children.
 */
public final class RosterTree {
    /** The parent of a root. */
    public static final int NONE = -1;

    /** Promotion looks at a node's children, so this bounds its cost for a change, however flat the hierarchy. */
    private static final int MOST_CHILDREN = 32;

    private static final int NAMELESS = -1;

    private record InnerNodes(int[] children, int depth, int leafCount) {}

    private final int leafCount;
    private final List<InnerNodes> inner = new ArrayList<>();
    private final int[][] parentsOfLeaves;
    private final int[] parentsOfInner;

    RosterTree(Roster roster) {
        leafCount = roster.size();
        List<List<String>> hierarchies = roster.levels().isEmpty() ? List.of(List.of()) : roster.levels();
        parentsOfLeaves = new int[hierarchies.size()][leafCount];
        for (int hierarchy = 0; hierarchy < hierarchies.size(); hierarchy++) {
            int first = size();
            grow(hierarchies.get(hierarchy).stream().map(roster::column).toList());
            for (int node = first; node < size(); node++) {
                for (int child : children(node)) {
                    if (isLeaf(child)) {
                        parentsOfLeaves[hierarchy][child] = node;
                    }
                }
            }
        }
        parentsOfInner = new int[inner.size()];
        Arrays.fill(parentsOfInner, NONE);
        for (int node = leafCount; node < size(); node++) {
            for (int child : children(node)) {
                if (!isLeaf(child)) {
                    parentsOfInner[child - leafCount] = node;
                }
            }
        }
    }

    private void grow(List<Column> levels) {
        int[] nodes = IntStream.range(0, leafCount).toArray();
        for (int depth = Math.max(0, levels.size() - 1); depth >= 0 && leafCount > 0; depth--) {
            var paths =
                    new KeyIndex(levels.stream().limit(depth).map(Column::type).toList());
            int[] pathOfLeaf = paths.add(levels.subList(0, depth), leafCount);
            var siblings = new PackedIntLists(
                    paths.size(),
                    IntStream.of(nodes).map(node -> pathOfLeaf[firstLeaf(node)]).toArray(),
                    nodes);
            nodes = new int[paths.size()];
            for (int path = 0; path < nodes.length; path++) {
                nodes[path] = addParent(siblings.copy(path), depth);
            }
        }
    }

    private int addParent(int[] children, int depth) {
        if (children.length <= MOST_CHILDREN) {
            inner.add(new InnerNodes(
                    children,
                    depth,
                    IntStream.of(children).map(this::leavesUnder).sum()));
            return size() - 1;
        }
        var fewer = new int[(children.length + MOST_CHILDREN - 1) / MOST_CHILDREN];
        for (int group = 0; group < fewer.length; group++) {
            int from = group * MOST_CHILDREN;
            fewer[group] = addParent(
                    Arrays.copyOfRange(children, from, Math.min(children.length, from + MOST_CHILDREN)), NAMELESS);
        }
        return addParent(fewer, depth);
    }

    public int size() {
        return leafCount + inner.size();
    }

    public int leafCount() {
        return leafCount;
    }

    public boolean isLeaf(int node) {
        return node < leafCount;
    }

    public int hierarchies() {
        return parentsOfLeaves.length;
    }

    /** Only a leaf belongs to more than one hierarchy. */
    public int parent(int hierarchy, int node) {
        return isLeaf(node) ? parentsOfLeaves[hierarchy][node] : parentsOfInner[node - leafCount];
    }

    /** Those of a node that is no leaf. The array must not be changed. */
    public int[] children(int node) {
        return inner.get(node - leafCount).children;
    }

    public int leavesUnder(int node) {
        return isLeaf(node) ? 1 : inner.get(node - leafCount).leafCount;
    }

    /** The node above a leaf in the first hierarchy that this many levels name. None names the root. */
    public int ancestor(int leaf, int depth) {
        int node = parent(0, leaf);
        while (inner.get(node - leafCount).depth != depth) {
            node = parent(0, node);
        }
        return node;
    }

    public boolean anyLeafUnder(int node, IntPredicate test) {
        return isLeaf(node)
                ? test.test(node)
                : IntStream.of(children(node)).anyMatch(child -> anyLeafUnder(child, test));
    }

    /** The fewest nodes, of any one hierarchy, that have exactly these leaves under them. */
    public int[] highest(int[] leaves) {
        int[] fewest = leaves;
        for (int hierarchy = 0; hierarchy < hierarchies() && fewest.length > 1; hierarchy++) {
            int[] nodes = highest(hierarchy, leaves);
            fewest = nodes.length < fewest.length ? nodes : fewest;
        }
        return fewest;
    }

    private int[] highest(int hierarchy, int[] leaves) {
        var chosenChildren = new TreeMap<Integer, List<Integer>>();
        IntConsumer choose = node -> chosenChildren
                .computeIfAbsent(parent(hierarchy, node), unused -> new ArrayList<>())
                .add(node);
        IntStream.of(leaves).forEach(choose);
        IntStream.Builder highest = IntStream.builder();
        while (!chosenChildren.isEmpty()) {
            Map.Entry<Integer, List<Integer>> family = chosenChildren.pollFirstEntry();
            if (family.getKey() != NONE && family.getValue().size() == children(family.getKey()).length) {
                choose.accept(family.getKey());
            } else {
                family.getValue().forEach(highest::add);
            }
        }
        return highest.build().toArray();
    }

    private int firstLeaf(int node) {
        return isLeaf(node) ? node : firstLeaf(children(node)[0]);
    }
}
