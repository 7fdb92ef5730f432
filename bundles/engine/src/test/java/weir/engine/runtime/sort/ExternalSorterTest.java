package weir.engine.runtime.sort;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.time.EventTime;

class ExternalSorterTest {
    private static final List<Type> TYPES = List.of(Type.TIMESTAMP, Type.STRING, Type.DOUBLE, Type.BIGINT);

    @TempDir
    Path folder;

    /** The smallest budget makes so many runs that some are merged before the end. */
    @ParameterizedTest
    @ValueSource(longs = {1, 20_000, 100_000_000})
    void rowsComeByTimeAndTiesInOrderOfArrivalWhateverTheBudget(long budget) throws IOException {
        var random = new Random(budget);
        @Nullable String[] dictionary = {"a", null, "c"};
        var expected = new ArrayList<List<@Nullable Object>>();
        var sorted = new ArrayList<List<@Nullable Object>>();
        try (var sorter = new ExternalSorter(TYPES, budget, folder)) {
            for (int batches = 0; batches < 400; batches++) {
                long[] times = random.longs(3, 0, 50).toArray();
                var batch = new Batch(
                        List.of(
                                new LongColumn(Type.TIMESTAMP, times, null),
                                StringColumn.coded(
                                        dictionary, random.ints(3, 0, 3).toArray()),
                                Column.of(Type.DOUBLE, Arrays.asList(random.nextDouble(), null, 1.0)),
                                new LongColumn(Type.BIGINT, random.longs(3).toArray(), null)),
                        times);
                sorter.add(batch);
                IntStream.range(0, batch.size()).mapToObj(batch::row).forEach(expected::add);
            }
            SortedRowReader reader = sorter.rowReader();
            for (Batch block = reader.take(EventTime.END); block != null; block = reader.take(EventTime.END)) {
                IntStream.range(0, block.size()).mapToObj(block::row).forEach(sorted::add);
            }
        }
        expected.sort(Comparator.comparing(row -> (Long) requireNonNull(row.get(0))));
        assertThat(sorted).isEqualTo(expected);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void rowsThatFitInMemoryNeedNoFolder() throws IOException {
        try (var sorter = new ExternalSorter(List.of(), 1 << 20, folder.resolve("absent"))) {
            sorter.add(new Batch(List.of(), new long[] {2, 1}));
            assertThat(requireNonNull(sorter.rowReader().take(EventTime.END)).times())
                    .containsExactly(1, 2);
        }
    }
}
