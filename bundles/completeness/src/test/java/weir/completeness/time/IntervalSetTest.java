package weir.completeness.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weir.api.time.EventTime;
import weir.api.time.Span;

class IntervalSetTest {
    private static final int END = 40;

    @Test
    void behavesAsASetOfTimes() {
        var random = new SplittableRandom(1);
        for (int trial = 0; trial < 5000; trial++) {
            BitSet own = randomTimes(random);
            BitSet other = randomTimes(random);
            var difference = (BitSet) own.clone();
            difference.andNot(other);
            assertThat(edges(of(own).without(of(other)))).isEqualTo(edges(of(difference)));

            int start = random.nextInt(END);
            var span = new Span(start, random.nextInt(start + 1, END + 1));
            other.clear(0, start);
            other.clear((int) span.end(), END);
            var replaced = (BitSet) own.clone();
            replaced.clear(start, (int) span.end());
            replaced.or(other);
            IntervalSet intervalSet = of(own);
            Span changed = intervalSet.replaceWithin(span, of(other));
            assertThat(edges(intervalSet)).isEqualTo(edges(of(replaced)));
            replaced.xor(own);
            assertThat(changed)
                    .isEqualTo(replaced.isEmpty() ? null : new Span(replaced.nextSetBit(0), replaced.length()));
        }
    }

    private static BitSet randomTimes(SplittableRandom random) {
        var times = new BitSet();
        for (int left = random.nextInt(5); left > 0; left--) {
            int start = 4 * random.nextInt(END / 4);
            times.set(start, Math.min(END, start + 2 * random.nextInt(1, 6)));
        }
        return times;
    }

    private static IntervalSet of(BitSet times) {
        var intervalSet = new IntervalSet();
        times.stream().forEach(time -> intervalSet.add(time, time + 1));
        return intervalSet;
    }

    private static List<Span> edges(IntervalSet intervalSet) {
        return IntStream.range(0, intervalSet.size())
                .mapToObj(index -> new Span(intervalSet.start(index), intervalSet.end(index)))
                .toList();
    }

    @Test
    void aTableBehavesAsSuchSets() {
        var random = new SplittableRandom(2);
        for (int trial = 0; trial < 2000; trial++) {
            var table = new IntervalSetTable(2);
            var plain = new IntervalSet();
            for (int step = 0; step < 8; step++) {
                long start = random.nextInt(END);
                var span = new Span(start, random.nextBoolean() ? EventTime.END : start + random.nextInt(1, 9));
                if (random.nextBoolean()) {
                    table.add(1, start, span.end());
                    plain.add(start, span.end());
                } else {
                    var others = new IntervalSet();
                    (random.nextBoolean()
                                    ? of(randomTimes(random))
                                    : IntervalSet.of(random.nextInt(END), EventTime.END))
                            .within(span, others::add);
                    assertThat(table.replaceWithin(1, span, others)).isEqualTo(plain.replaceWithin(span, others));
                }
                var all = new ArrayList<Span>();
                table.within(1, new Span(0, EventTime.END), (from, to) -> all.add(new Span(from, to)));
                assertThat(all).isEqualTo(edges(plain));
                assertThat(table.overlaps(1, new Span(start / 2, start))).isEqualTo(plain.overlaps(start / 2, start));
                assertThat(table.overlaps(0, span)).isFalse();
            }
        }
    }
}
