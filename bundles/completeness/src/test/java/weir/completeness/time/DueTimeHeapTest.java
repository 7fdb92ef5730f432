package weir.completeness.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weir.api.time.EventTime;

class DueTimeHeapTest {
    @Test
    void itAgreesWithAPlainListAsTimesAreSetAndItGrows() {
        var random = new Random(1);
        var heap = new DueTimeHeap(0);
        var plain = new ArrayList<Long>();
        for (int step = 0; step < 3000; step++) {
            if (step % 30 == 0) {
                plain.add(EventTime.END);
                heap.growTo(plain.size());
            }
            int number = random.nextInt(plain.size());
            plain.set(number, random.nextInt(10) == 0 ? EventTime.END : random.nextLong(-50, 50));
            heap.set(number, plain.get(number));
            long bound = random.nextLong(-50, 50);
            var before = new ArrayList<Integer>();
            heap.forEachBefore(bound, before::add);
            Collections.sort(before);

            List<Integer> all = IntStream.range(0, plain.size()).boxed().toList();
            assertThat(all.stream().map(heap::get).toList()).isEqualTo(plain);
            assertThat(heap.earliest()).isEqualTo(Collections.min(plain));
            assertThat(before)
                    .isEqualTo(
                            all.stream().filter(each -> plain.get(each) < bound).toList());
        }
    }
}
