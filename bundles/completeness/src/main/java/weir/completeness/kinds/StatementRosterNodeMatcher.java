package weir.completeness.kinds;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.StringColumn;
import weir.api.problem.RunException;
import weir.completeness.evidence.EvidenceContext;
import weir.completeness.roster.ColumnByNameFinder;
import weir.completeness.roster.RosterLeafKeyIndex;
import weir.support.keys.KeyIndex;

/**
 * Finds the node of the roster that each statement names: the leaves that match its level columns. A column of another type than
 * the roster's is compared as text, so that {@code *} fits any level.
 */
final class StatementRosterNodeMatcher {
    /** Takes statements that name the same levels. */
    @FunctionalInterface
    interface StatementConsumer {
        /**
         * @param named a bit for each level that is no wildcard
         * @param nodes each one's key in the {@link #index} of those levels, or {@link KeyIndex#ABSENT}
         */
        void take(Batch statements, long named, int[] nodes);
    }

    private static final String ANY = "*";

    private record LevelColumn(String name, Column ofLeaves, int inStatements) {}

    private final List<LevelColumn> levels = new ArrayList<>();
    private final int leafCount;
    private final Map<Long, RosterLeafKeyIndex> indexes = new HashMap<>();

    StatementRosterNodeMatcher(EvidenceContext context) {
        leafCount = context.leafCount();
        for (String level : context.levels()) {
            ColumnByNameFinder.find(context.statements(), level).ifPresent(column -> {
                Column ofLeaves = context.rosterColumn(level);
                levels.add(new LevelColumn(
                        level,
                        ofLeaves.type() == column.type() ? ofLeaves : asText(ofLeaves),
                        context.statements().indexOf(column.name())));
            });
        }
        if (levels.size() >= Long.SIZE) {
            throw new RunException("statements on " + context.stream().name()
                    + " may name at most 63 levels; leave some out with a view");
        }
    }

    RosterLeafKeyIndex index(long named) {
        return indexes.computeIfAbsent(
                named,
                unused -> new RosterLeafKeyIndex(
                        among(named).map(LevelColumn::ofLeaves).toList(), leafCount));
    }

    /** Hands over the statements, in their order. */
    void match(Batch statements, StatementConsumer consumer) {
        long[] named = namedLevels(statements);
        for (int from = 0, to = 0; from < named.length; from = to) {
            while (to < named.length && named[to] == named[from]) {
                to++;
            }
            Batch alike = statements.slice(from, to);
            int[] nodes = index(named[from])
                    .find(
                            among(named[from])
                                    .map(level -> comparable(level, alike))
                                    .toList(),
                            to - from);
            consumer.take(alike, named[from], nodes);
        }
    }

    String ofStatement(Batch statements, int row, long named) {
        return inWords(named, level -> statements.column(level.inStatements).value(row));
    }

    String aboveLeaf(int leaf, long named) {
        return inWords(named, level -> level.ofLeaves.value(leaf));
    }

    private String inWords(long named, Function<LevelColumn, @Nullable Object> value) {
        return named == 0
                ? "all leaves"
                : among(named)
                        .map(level -> level.name + " " + value.apply(level))
                        .collect(joining(", "));
    }

    private long[] namedLevels(Batch statements) {
        var named = new long[statements.size()];
        for (int level = 0; level < levels.size(); level++) {
            Column values = statements.column(levels.get(level).inStatements);
            for (int row = 0; row < named.length; row++) {
                boolean wild = values instanceof StringColumn texts ? isWild(texts.get(row)) : values.isNull(row);
                named[row] |= wild ? 0 : 1L << level;
            }
        }
        return named;
    }

    /** The hash is needed anyway, and saves a look at the text. */
    private static boolean isWild(@Nullable String text) {
        return text == null || (text.hashCode() == ANY.hashCode() && text.equals(ANY));
    }

    private Stream<LevelColumn> among(long named) {
        return IntStream.range(0, levels.size())
                .filter(level -> (named >> level & 1) != 0)
                .mapToObj(levels::get);
    }

    private static Column comparable(LevelColumn level, Batch statements) {
        Column values = statements.column(level.inStatements);
        return values.type() == level.ofLeaves.type() ? values : asText(values);
    }

    private static Column asText(Column values) {
        var texts = new @Nullable String[values.size()];
        Arrays.setAll(
                texts,
                row -> values.value(row) instanceof BigDecimal number
                        ? number.stripTrailingZeros().toPlainString()
                        : Objects.toString(values.value(row), null));
        return StringColumn.plain(texts);
    }
}
