package weir.completeness.kinds;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.completeness.evidence.Hearing;
import weir.completeness.roster.Columns;

/** The leaves that a statement's level columns match. Values are compared as text, so that {@code *} fits any level. */
public final class Patterns {
    /** Some levels' values, with the empty list for a wildcard. */
    public record Pattern(List<List<String>> values) {
        BitSet named() {
            var named = new BitSet();
            IntStream.range(0, values.size())
                    .forEach(level -> named.set(level, !values.get(level).isEmpty()));
            return named;
        }
    }

    private static final int[] NO_LEAVES = {};

    private final List<String> levels = new ArrayList<>();
    private final List<Column> ofLeaves = new ArrayList<>();
    private final List<Integer> ofStatements = new ArrayList<>();
    private final int leafCount;
    private final Map<BitSet, Map<Pattern, int[]>> byNamedLevels = new HashMap<>();

    public Patterns(Hearing hearing) {
        leafCount = hearing.leafCount();
        for (String level : hearing.levels()) {
            Columns.find(hearing.statements(), level).ifPresent(column -> {
                levels.add(level);
                ofLeaves.add(hearing.rosterColumn(level));
                ofStatements.add(hearing.statements().indexOf(column.name()));
            });
        }
    }

    public Pattern of(Batch statements, int row) {
        return new Pattern(ofStatements.stream()
                .map(column -> text(statements.column(column).value(row)))
                .map(value -> value.equals(List.of("*")) ? List.<String>of() : value)
                .toList());
    }

    public int[] leavesOf(Pattern pattern) {
        return byNamedLevels.computeIfAbsent(pattern.named(), this::index).getOrDefault(pattern, NO_LEAVES);
    }

    private Map<Pattern, int[]> index(BitSet named) {
        var leaves = new HashMap<Pattern, IntStream.Builder>();
        for (int index = 0; index < leafCount; index++) {
            int leaf = index;
            var pattern = new Pattern(IntStream.range(0, levels.size())
                    .mapToObj(
                            level -> named.get(level) ? text(ofLeaves.get(level).value(leaf)) : List.<String>of())
                    .toList());
            leaves.computeIfAbsent(pattern, unused -> IntStream.builder()).add(leaf);
        }
        var built = new HashMap<Pattern, int[]>();
        leaves.forEach((pattern, found) -> built.put(pattern, found.build().toArray()));
        return built;
    }

    String inWords(Pattern pattern) {
        String named = pattern.named().stream()
                .mapToObj(level ->
                        levels.get(level) + " " + pattern.values.get(level).get(0))
                .collect(Collectors.joining(", "));
        return named.isEmpty() ? "all leaves" : named;
    }

    static void write(StateWriter out, Pattern pattern) {
        out.writeColumn(Column.of(
                Type.STRING,
                pattern.values.stream()
                        .map(value -> value.stream().findFirst().orElse(null))
                        .toList()));
    }

    static Pattern read(StateReader in) {
        Column values = in.readColumn();
        return new Pattern(IntStream.range(0, values.size())
                .mapToObj(level -> text(values.value(level)))
                .toList());
    }

    private static List<String> text(@Nullable Object value) {
        return value == null ? List.of() : List.of(value.toString());
    }
}
