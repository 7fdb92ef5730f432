package weir.formats.json;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import weir.formats.row.HeaderNameLookup;

/**
 * The paths that a source reads, as a tree that grows with the keys it meets. A key may hold dots of its own, and its
 * letter case does not count unless it is exactly another path's.
 */
final class DeclaredJsonPathTree {
    private static final Pattern INDEX = Pattern.compile("\\[(\\d+)]");
    private static final Pattern ROOT = Pattern.compile("^\\$(\\.|$)");
    private static final int MOST_REMEMBERED = 4096;
    private static final int LONGEST_REMEMBERED = 256;

    private final List<String> plain;
    private final List<String> folded;
    private final PathNode root;
    private int remembered;

    /** @param written as in FROM: keys between dots, and indexes from 0 in square brackets */
    DeclaredJsonPathTree(List<String> written) {
        plain = written.stream().map(DeclaredJsonPathTree::plain).toList();
        folded = plain.stream().map(HeaderNameLookup::fold).toList();
        root = new PathNode("");
    }

    /** The path with no {@code $} before it, and with its indexes between dots too. */
    static String plain(String path) {
        return INDEX.matcher(ROOT.matcher(path.strip()).replaceFirst("")).replaceAll(".$1");
    }

    PathNode root() {
        return root;
    }

    /** How many paths start with a key. */
    int countBelow(String key) {
        PathNode step = root.child(key);
        return step.targets.length + step.further;
    }

    /** A place in a record. */
    final class PathNode {
        private final String path;
        private final int[] targets;
        private final boolean exact;
        private final int further;
        private final Map<String, PathNode> children = new HashMap<>();

        private PathNode(String path) {
            this.path = path;
            String fold = HeaderNameLookup.fold(path);
            exact = plain.contains(path);
            targets = IntStream.range(0, plain.size())
                    .filter(index -> exact
                            ? plain.get(index).equals(path)
                            : folded.get(index).equals(fold))
                    .toArray();
            further = (int) folded.stream()
                    .filter(other -> other.startsWith(fold + "."))
                    .count();
        }

        /** The numbers of the paths that end here. */
        int[] targets() {
            return targets;
        }

        /** Whether they are spelled just as this place is. */
        boolean isExact() {
            return exact;
        }

        boolean leadsFurther() {
            return further > 0;
        }

        PathNode child(String key) {
            PathNode child = children.get(key);
            if (child == null) {
                String last = INDEX.matcher(key.strip()).replaceAll(".$1");
                child = new PathNode(this == root ? last : path + "." + last);
                if (remembered < MOST_REMEMBERED && key.length() <= LONGEST_REMEMBERED) {
                    remembered++;
                    children.put(key, child);
                }
            }
            return child;
        }
    }
}
