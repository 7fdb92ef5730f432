package weir.support.slots;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.Type;

class RowIndexTest {
    private static final List<Type> TYPES = List.of(Type.STRING, Type.DOUBLE, Type.BIGINT, Type.BOOLEAN);
    private static final List<List<Object>> VALUES = List.of(
            Arrays.asList(null, "", "a", "b"),
            Arrays.asList(null, 0.0, -0.0, Double.NaN, Double.longBitsToDouble(0xfff8000000000001L), 1.5),
            Arrays.asList(null, 0L, 1L, 2L, Long.MIN_VALUE),
            Arrays.asList(null, true, false));

    @Test
    void itRemovesTheOldestEqualRowAsASearchOfAListWould() {
        var random = new Random(1);
        Batch rows = randomRows(TYPES, 5000, random);
        SlottedRowStore source = SlottedRowStore.of(rows);
        var store = new SlottedRowStore(TYPES);
        var index = new RowSlotHashIndex(store);
        var allocator = new SlotAllocator();
        var lists = new SlotLists();
        var standing = new ArrayList<Integer>();
        for (int row = 0; row < rows.size(); row++) {
            if (random.nextInt(100) < (row / 1000 % 2 == 0 ? 60 : 15)) {
                int slot = allocator.allocate();
                store.set(slot, source, row);
                index.add(slot);
                lists.add(3, slot);
                standing.add(row);
                continue;
            }
            int wanted = row;
            Integer oldest = standing.stream()
                    .filter(other ->
                            rows.columns().stream().allMatch(column -> column.compare(wanted, column, other) == 0))
                    .findFirst()
                    .orElse(null);
            int slot = index.removeOldest(source, row);
            assertThat(slot == SlottedRowStore.NONE ? null : Integer.valueOf((int) store.time(slot)))
                    .isEqualTo(oldest);
            if (oldest != null) {
                standing.remove(oldest);
                lists.remove(3, slot);
                allocator.free(slot);
            }
        }
        Batch left = store.rows(lists.toArray(3));
        assertThat(IntStream.range(0, left.size()).mapToObj(left::row))
                .isNotEmpty()
                .containsExactlyElementsOf(standing.stream().map(rows::row).toList());
    }

    @Test
    void aRowMayHaveMoreColumnsThanAWordHasBitsForTheirNulls() {
        List<Type> types = Collections.nCopies(130, Type.BIGINT);
        Batch rows = randomRows(types, 20, new Random(2));
        var read = Batch.at(0, SlottedRowStore.of(rows).columns(new int[] {19, SlottedRowStore.NONE, 0}), 3);

        assertThat(read.row(0)).isEqualTo(rows.row(19));
        assertThat(read.row(1)).containsOnlyNulls();
        assertThat(read.row(2)).isEqualTo(rows.row(0));
    }

    private static Batch randomRows(List<Type> types, int count, Random random) {
        var rows = new BatchBuilder(types);
        for (int row = 0; row < count; row++) {
            rows.addRow(
                    row,
                    types.stream()
                            .map(type -> VALUES.get(TYPES.indexOf(type)))
                            .map(values -> values.get(random.nextInt(values.size())))
                            .toList());
        }
        return rows.build();
    }
}
