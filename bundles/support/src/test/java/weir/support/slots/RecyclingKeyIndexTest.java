package weir.support.slots;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import weir.api.data.LongColumn;
import weir.api.data.Type;

class RecyclingKeyIndexTest {
    @Test
    void aKeyInUseKeepsItsNumberWhileThoseOfOthersAreGivenAgain() {
        var random = new SplittableRandom(1);
        var keys = new RecyclingKeyIndex(List.of(Type.BIGINT));
        var numberOfKey = new HashMap<Long, Integer>();
        var keyOfNumber = new HashMap<Integer, Long>();
        for (int round = 0; round < 100; round++) {
            long[] values =
                    random.longs(1000, round * 1000L, round * 1000L + 3000).toArray();
            int[] numbers = keys.add(List.of(new LongColumn(Type.BIGINT, values, null)), values.length);
            for (int row = 0; row < values.length; row++) {
                assertThat(numberOfKey.merge(values[row], numbers[row], (known, fresh) -> known))
                        .isEqualTo(numbers[row]);
                assertThat(keyOfNumber.merge(numbers[row], values[row], (known, fresh) -> known))
                        .isEqualTo(values[row]);
            }
            if (keys.isDueToForget()) {
                numberOfKey.keySet().removeIf(key -> key % 10 != 0);
                keyOfNumber.values().removeIf(key -> key % 10 != 0);
                keys.retain(keyOfNumber::containsKey);
            }
        }
        assertThat(keys.bound()).isLessThan(20_000);
    }
}
