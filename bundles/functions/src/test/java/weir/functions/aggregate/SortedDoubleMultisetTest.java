package weir.functions.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortedDoubleMultisetTest {
    @ParameterizedTest
    @ValueSource(ints = {3, 100_000})
    void everyRankIsThatOfASortedListAsBlocksComeAndGo(int distinct) {
        var random = new Random(distinct);
        var sorted = new SortedDoubleMultiset();
        var plain = new ArrayList<Double>();
        for (int step = 0; step < 40_000; step++) {
            boolean grows = step / 10_000 % 2 == 0;
            if (plain.isEmpty() || random.nextInt(10) < (grows ? 8 : 1)) {
                double value = random.nextInt(50) == 0 ? Double.NaN : random.nextInt(distinct);
                int found = Collections.binarySearch(plain, value);
                plain.add(found < 0 ? -found - 1 : found, value);
                sorted.add(value);
            } else {
                sorted.remove(plain.remove(random.nextInt(plain.size())));
            }
            assertThat(sorted.size()).isEqualTo(plain.size());
            if (!plain.isEmpty()) {
                int rank = random.nextInt(plain.size());
                assertThat((Object) sorted.get(rank)).isEqualTo(plain.get(rank));
            }
        }
    }
}
