package weir.operators.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.data.Batch;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.support.rows.BoxedRow;

class ExpiringIndexTest {
    private static final List<Type> TYPES = List.of(Type.BIGINT);

    private final Map<String, FakeKeyedState> states = new HashMap<>();
    private final SplittableRandom random = new SplittableRandom(2);

    /** For each key, its expiry and its rank. */
    private final Map<Long, BoxedRow> expected = new HashMap<>();

    private ExpiringIndex<NamedEntry> index = newIndex();
    private long ranks;

    private static final class NamedEntry extends SpillableIndexEntry {
        final long key;
        boolean released;

        NamedEntry(long key) {
            this.key = key;
        }

        @Override
        protected void write(StateWriter out) {
            out.writeLong(key);
        }

        @Override
        protected void release() {
            released = true;
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 200, 100_000})
    void entriesExpireInOrderAcrossSpillsAndRestoresAndLeaveNothing(int keys) {
        for (long now = 0; now < 900; now++) {
            changeSome(now, keys);
            if (now > 300 && random.nextInt(now < 600 ? 10 : 100) == 0) {
                index.spill();
                assertThat(index.footprint()).isZero();
            } else if (random.nextInt(10) == 0) {
                var out = new StateWriter();
                if (index.save(out)) {
                    index = newIndex();
                    assertThat(index.restore(SpillConstants.reader(out.toBytes())))
                            .isTrue();
                }
            }
        }
        index.beginToEnd();
        expireUpTo(EventTime.END);
        assertThat(expected).isEmpty();
        assertThat(states.values()).hasSize(2).allMatch(state -> state.size() == 0);
    }

    @Test
    void entriesThatAreReadAndOnlyPutOffDoNotFillTheHeap() {
        long[] keys = LongStream.range(0, 1000).toArray();
        fetch(keys);
        for (int row = 0; row < keys.length; row++) {
            index.update(entryOf(keys, row), row, row, 0);
        }
        index.spill();
        for (NamedEntry due = index.firstDueBy(999); due != null; due = index.firstDueBy(999)) {
            index.update(due, due.expiry() + 1000, due.rank(), 0);
            assertThat(index.footprint()).isLessThan(10_000);
        }
        assertThat(index.firstExpiry()).isEqualTo(1000);
    }

    @Test
    void keysThatComeAndGoLongBeforeTheyExpireLeaveNothingBehind() {
        for (long key = 0; key < 20_000; key++) {
            long[] keys = {key % 2 == 0 ? key : -1};
            fetch(keys);
            NamedEntry entry = entryOf(keys, 0);
            index.update(entry, 1_000_000 - key, entry.rank(), 0);
            index.remove(entry);
        }
        assertThat(index.footprint()).isLessThan(20_000);
    }

    private void changeSome(long now, int bound) {
        long[] keys = random.longs(5, 0, bound).toArray();
        fetch(keys);
        expireUpTo(now);
        for (int row = 0; row < keys.length; row++) {
            NamedEntry known = index.get(0, row);
            assertThat(known == null ? null : BoxedRow.ofValues(known.expiry(), known.rank()))
                    .isEqualTo(expected.get(keys[row]));
            NamedEntry entry = entryOf(keys, row);
            assertThat(entry.released).isFalse();
            if (random.nextInt(10) == 0) {
                index.remove(entry);
                expected.remove(entry.key);
            } else {
                index.update(entry, now + random.nextInt(1, 80), random.nextBoolean() ? entry.rank() : ranks++, 0);
                expected.put(entry.key, BoxedRow.ofValues(entry.expiry(), entry.rank()));
            }
        }
    }

    private void fetch(long[] keys) {
        index.fetch(List.of(Batch.at(0, List.of(new LongColumn(Type.BIGINT, keys, null)), keys.length)));
    }

    private NamedEntry entryOf(long[] keys, int row) {
        NamedEntry entry = index.get(0, row);
        if (entry == null) {
            entry = new NamedEntry(keys[row]);
            index.add(0, row, entry, ranks++);
        }
        return entry;
    }

    private void expireUpTo(long time) {
        for (NamedEntry due = index.firstDueBy(time); due != null; due = index.firstDueBy(time)) {
            assertThat(due.key)
                    .isEqualTo(Collections.min(expected.entrySet(), Map.Entry.comparingByValue())
                            .getKey());
            assertThat(due.expiry()).isLessThanOrEqualTo(time);
            expected.remove(due.key);
            index.remove(due);
        }
        assertThat(expected.values()).allMatch(position -> (Long) position.get(0) > time);
    }

    private ExpiringIndex<NamedEntry> newIndex() {
        return new ExpiringIndex<>(
                "entries",
                TYPES,
                (name, types) -> states.computeIfAbsent(name, first -> new FakeKeyedState(types)),
                in -> new NamedEntry(in.readLong()));
    }
}
