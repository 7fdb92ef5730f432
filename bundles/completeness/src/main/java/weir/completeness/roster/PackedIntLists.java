package weir.completeness.roster;

import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** A list of numbers for each of many owners, all in one array. */
public final class PackedIntLists {
    private final int[] starts;
    private final int[] members;

    /** Whether each owner's list is its own number, which saves two looks at memory. */
    private final boolean identity;

    /** Gives each of the numbers to the owner at the same index, keeping their order. */
    public PackedIntLists(int ownerCount, int[] owners, int[] numbers) {
        starts = new int[ownerCount + 1];
        for (int owner : owners) {
            starts[owner + 1]++;
        }
        for (int owner = 0; owner < ownerCount; owner++) {
            starts[owner + 1] += starts[owner];
        }
        members = new int[numbers.length];
        identity = ownerCount == numbers.length
                && IntStream.range(0, ownerCount).allMatch(index -> owners[index] == index && numbers[index] == index);
        int[] next = starts.clone();
        for (int index = 0; index < numbers.length; index++) {
            members[next[owners[index]]++] = numbers[index];
        }
    }

    public int size(int owner) {
        return starts[owner + 1] - starts[owner];
    }

    public int get(int owner, int index) {
        return members[starts[owner] + index];
    }

    public int[] copy(int owner) {
        return Arrays.copyOfRange(members, starts[owner], starts[owner + 1]);
    }

    public void forEach(int owner, IntConsumer action) {
        if (identity) {
            action.accept(owner);
            return;
        }
        for (int index = starts[owner]; index < starts[owner + 1]; index++) {
            action.accept(members[index]);
        }
    }

    /** Gathers the lists in any order. */
    public static final class ListsBuilder {
        private final IntStream.Builder owners = IntStream.builder();
        private final IntStream.Builder numbers = IntStream.builder();

        public void add(int owner, int number) {
            owners.add(owner);
            numbers.add(number);
        }

        public PackedIntLists build(int ownerCount) {
            return new PackedIntLists(
                    ownerCount, owners.build().toArray(), numbers.build().toArray());
        }
    }
}
