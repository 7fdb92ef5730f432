package weir.engine.runtime.intake.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weir.api.data.Batch;
import weir.api.time.EventTime;

class ValidatedRecordsTest {
    private static final long[] TIMES = {
        Long.MIN_VALUE,
        -EventTime.LIMIT - 1,
        -EventTime.LIMIT,
        -1,
        0,
        1,
        EventTime.LIMIT,
        EventTime.LIMIT + 1,
        Long.MAX_VALUE - EventTime.LIMIT,
        Long.MAX_VALUE
    };

    @Test
    void checksOfTimesAgreeWithPlainComparisonsWhereDifferencesOverflow() {
        var random = new Random(1);
        for (int trial = 0; trial < 20_000; trial++) {
            long[] times = random.ints(random.nextInt(5), 0, TIMES.length)
                    .mapToLong(index -> TIMES[index])
                    .toArray();
            long latest = TIMES[random.nextInt(3, 7)];
            var records = new ValidatedRecords(new Batch(List.of(), times), row -> row, row -> "", List.of());
            String shown = Arrays.toString(times) + " up to " + latest;

            boolean inRange = Arrays.stream(times).allMatch(time -> -EventTime.LIMIT <= time && time <= latest);
            assertThat(records.timesAreUpTo(latest)).as(shown).isEqualTo(inRange);
            if (inRange) {
                assertThat(records.timesNeverFall())
                        .as(shown)
                        .isEqualTo(IntStream.range(1, times.length).allMatch(row -> times[row - 1] <= times[row]));
            }
        }
    }
}
