package weir.support.slots;

import static weir.support.slots.SlottedRowStore.NONE;

import java.util.Arrays;

/** Numbered lists of slots, in the order in which they were added. A slot is in one list at most, and can leave it from any place. */
public final class SlotLists {
    /** For each list, its first slot plus one. A list is a ring, so the slot before that is its last. */
    private int[] firsts = {};

    /** For each slot, the one before and the one after. */
    private int[] links = {};

    public void add(int list, int slot) {
        if (list >= firsts.length) {
            firsts = Arrays.copyOf(firsts, Math.max(list + 1, 2 * firsts.length));
        }
        makeRoomFor(slot);
        int first = first(list);
        if (first == NONE) {
            firsts[list] = slot + 1;
            link(slot, slot);
        } else {
            link(links[2 * first], slot);
            link(slot, first);
        }
    }

    /** Puts a slot right after another, in that one's list. */
    public void addAfter(int earlier, int slot) {
        makeRoomFor(slot);
        link(slot, links[2 * earlier + 1]);
        link(earlier, slot);
    }

    public void remove(int list, int slot) {
        if (first(list) == slot) {
            firsts[list] = next(list, slot) + 1;
        }
        link(links[2 * slot], links[2 * slot + 1]);
    }

    /** The oldest slot of a list, or {@link SlottedRowStore#NONE}. */
    public int first(int list) {
        return list < firsts.length ? firsts[list] - 1 : NONE;
    }

    /** The slot after one, or {@link SlottedRowStore#NONE}. */
    public int next(int list, int slot) {
        int next = links[2 * slot + 1];
        return next == first(list) ? NONE : next;
    }

    public int[] toArray(int list) {
        var slots = new IntDeque();
        for (int slot = first(list); slot != NONE; slot = next(list, slot)) {
            slots.add(slot);
        }
        return slots.toArray();
    }

    /** The heap that it holds, in bytes. */
    public long footprint() {
        return ((long) firsts.length + links.length) * Integer.BYTES;
    }

    private void makeRoomFor(int slot) {
        if (2 * slot >= links.length) {
            links = Arrays.copyOf(links, Math.max(2 * slot + 2, 2 * links.length));
        }
    }

    private void link(int before, int after) {
        links[2 * before + 1] = after;
        links[2 * after] = before;
    }
}
