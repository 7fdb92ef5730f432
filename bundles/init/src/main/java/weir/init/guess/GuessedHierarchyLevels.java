package weir.init.guess;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.init.sample.FileSample;
import weir.init.sample.SampleColumn;

/**
 * The columns above a device.
 *
 * @param above from the top down
 * @param title a column that names the nodes of the top level better than that does itself
 */
public record GuessedHierarchyLevels(
        List<SampleColumn> above, @Nullable SampleColumn title) {
    /** A level may change for a few devices, as when a bus is moved to another line. */
    private static final double MOST_MOVES = 0.2;

    /** Those of a stream: columns that stay the same along nearly every device's rows. */
    static GuessedHierarchyLevels ofStream(FileSample sample, DeviceKeyGuesser key) {
        SampleRowsByDevice rowsByDevice = key.rowsByDevice();
        List<SampleColumn> steady = sample.sampleColumns().stream()
                .filter(column -> !key.columns().contains(column))
                .filter(column -> column.isDiscrete()
                        && rowsByDevice.each().stream()
                                .flatMapToInt(IntStream::of)
                                .noneMatch(column.values()::isNull)
                        && rowsByDevice.each().stream()
                                        .mapToLong(track -> moves(column, track))
                                        .sum()
                                <= MOST_MOVES * rowsByDevice.size())
                .toList();
        return among(
                steady, rowsByDevice.each().stream().mapToInt(track -> track[0]).toArray());
    }

    /** Those of a table with a row for each device. */
    static GuessedHierarchyLevels ofTable(FileSample table, List<SampleColumn> keys) {
        return among(
                table.sampleColumns().stream()
                        .filter(column -> !keys.contains(column) && column.isDiscrete() && column.filled() == 1)
                        .toList(),
                IntStream.range(0, table.size()).toArray());
    }

    private static long moves(SampleColumn column, int[] track) {
        return IntStream.range(1, track.length)
                .filter(index -> column.id(track[index]) != column.id(track[index - 1]))
                .count();
    }

    /**
     * The longest chain in which each column follows from the one below, from the finest that truly groups devices.
     *
     * @param rows one for each device
     */
    private static GuessedHierarchyLevels among(List<SampleColumn> columns, int[] rows) {
        List<SampleColumn> finestFirst = columns.stream()
                .filter(column -> groups(column, rows) > 1
                        && groups(column, rows) * 3 <= rows.length * 2L
                        && (column.type() == Type.STRING || DeviceKeyGuesser.nameMerit(column) > 0))
                .sorted(Comparator.comparing(
                                (SampleColumn column) -> column.declared().isCalled("name|label|title|description"))
                        .thenComparingLong(column -> -groups(column, rows)))
                .toList();
        var chain = new ArrayDeque<SampleColumn>();
        for (SampleColumn column : finestFirst) {
            if (chain.isEmpty()
                    || (follows(column, chain.getFirst(), rows) && !follows(chain.getFirst(), column, rows))) {
                chain.addFirst(column);
            }
        }
        SampleColumn top = chain.peekFirst();
        return new GuessedHierarchyLevels(
                List.copyOf(chain),
                finestFirst.stream()
                        .filter(column -> top != null
                                && !column.equals(top)
                                && column.declared().isCalled("name|label|title")
                                && follows(column, top, rows)
                                && follows(top, column, rows))
                        .findFirst()
                        .orElse(null));
    }

    private static long groups(SampleColumn column, int[] rows) {
        return IntStream.of(rows).map(column::id).distinct().count();
    }

    private static boolean follows(SampleColumn parent, SampleColumn child, int[] rows) {
        var parents = new HashMap<Integer, Integer>();
        return IntStream.of(rows)
                .allMatch(row -> parents.computeIfAbsent(child.id(row), first -> parent.id(row)) == parent.id(row));
    }
}
