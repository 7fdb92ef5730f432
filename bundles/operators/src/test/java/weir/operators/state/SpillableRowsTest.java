package weir.operators.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.data.Batch;
import weir.api.data.LongColumn;
import weir.api.data.Type;

class SpillableRowsTest {
    private static final List<Type> TYPES = List.of(Type.BIGINT);

    private final FakeKeyedState state = new FakeKeyedState(TYPES);

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 1000})
    void spilledRowsComeByTimeWithTiesInOrderOfArrival(int distinctTimes) {
        long[] times = new SplittableRandom(distinctTimes)
                .longs(30_000, 0, distinctTimes)
                .toArray();
        var all = new Batch(
                List.of(new LongColumn(
                        Type.BIGINT, LongStream.range(0, times.length).toArray(), null)),
                times);
        var rows = new SpillableRows(state, TYPES);
        for (int from = 0; from < times.length; from += 5000) {
            rows.spill();
            rows.add(all.slice(from, from + 5000));
        }
        var given = new ArrayList<Long>();

        rows.forEachByTime(
                batch -> LongStream.of(((LongColumn) batch.column(0)).values()).forEach(given::add));
        rows.discard();

        assertThat(given)
                .isEqualTo(LongStream.range(0, times.length)
                        .boxed()
                        .sorted(Comparator.comparingLong(row -> times[row.intValue()]))
                        .toList());
        assertThat(state.size()).isZero();
    }
}
