package weir.operators.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import weir.api.data.Type;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.support.rows.BoxedRow;

class ExpiringMapTest {
    private static final List<Type> TYPES = List.of(Type.BIGINT);

    private final Map<String, FakeKeyedState> states = new HashMap<>();
    private final SplittableRandom random = new SplittableRandom(2);

    /** For each key, its expiry and its rank. */
    private final Map<BoxedRow, BoxedRow> expected = new HashMap<>();

    private ExpiringMap<EmptyEntry> map = newMap();
    private long ranks;

    private static final class EmptyEntry extends ExpiringEntry {
        EmptyEntry(BoxedRow key) {
            super(key);
        }

        @Override
        protected void write(StateWriter out) {}
    }

    @Test
    void entriesExpireInOrderAcrossSpillsAndRestoresAndLeaveNothing() {
        for (long now = 0; now < 400; now++) {
            List<BoxedRow> keys =
                    random.longs(5, 0, 200).mapToObj(BoxedRow::ofValues).toList();
            map.fetch(List.of(BoxedRow.toColumns(TYPES, keys)));
            expireUpTo(now);
            for (BoxedRow key : keys) {
                touch(key, now + random.nextInt(1, 80));
            }
            if (random.nextInt(10) == 0) {
                map.spill();
                assertThat(map.footprint()).isZero();
            } else if (now > 100 && random.nextInt(10) == 0) {
                var out = new StateWriter();
                assertThat(map.save(out)).isTrue();
                map = newMap();
                assertThat(map.restore(SpillRules.reader(out.toBytes()))).isTrue();
            }
        }
        map.beginToEnd();
        expireUpTo(EventTime.END);

        assertThat(expected).isEmpty();
        assertThat(states.values()).hasSize(2).allMatch(state -> state.size() == 0);
    }

    @Test
    void entriesThatAreReadAndOnlyPutOffDoNotFillTheHeap() {
        for (long key = 0; key < 1000; key++) {
            touch(BoxedRow.ofValues(key), key);
        }
        map.spill();

        for (EmptyEntry first = map.first(); first.expiry() < 1000; first = map.first()) {
            map.update(first, first.expiry() + 1000, first.rank(), 0);
            assertThat(map.footprint()).isLessThan(10_000);
        }
    }

    private void touch(BoxedRow key, long expiry) {
        EmptyEntry entry = map.get(key);
        assertThat(entry == null ? null : BoxedRow.ofValues(entry.expiry(), entry.rank()))
                .isEqualTo(expected.get(key));
        if (entry == null) {
            entry = new EmptyEntry(key);
            map.add(entry, ranks++);
        }
        map.update(entry, expiry, entry.rank(), 0);
        expected.put(key, BoxedRow.ofValues(expiry, entry.rank()));
    }

    private void expireUpTo(long time) {
        for (EmptyEntry first = map.first(); first != null && first.expiry() <= time; first = map.first()) {
            assertThat(first.key())
                    .isEqualTo(Collections.min(expected.entrySet(), Map.Entry.comparingByValue())
                            .getKey());
            expected.remove(first.key());
            map.remove(first);
        }
        assertThat(expected.values()).allMatch(position -> (Long) position.get(0) > time);
    }

    private ExpiringMap<EmptyEntry> newMap() {
        return new ExpiringMap<>(
                "entries",
                TYPES,
                (name, types) -> states.computeIfAbsent(name, first -> new FakeKeyedState(types)),
                (key, in) -> new EmptyEntry(key));
    }
}
