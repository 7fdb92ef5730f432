package weir.support.slots;

/** Gives out numbers from 0, and gives those that were freed again, so that what is kept for each can live in plain arrays. */
public final class SlotAllocator {
    private final IntDeque freed = new IntDeque();
    private int bound;

    /** The slot that was freed first, so that rows which come and go in turn lie side by side. */
    public int allocate() {
        return freed.isEmpty() ? bound++ : freed.removeFirst();
    }

    public void free(int slot) {
        freed.add(slot);
    }

    /** Every slot so far is below this. */
    public int bound() {
        return bound;
    }

    /** How many slots are in use. */
    public int used() {
        return bound - freed.size();
    }
}
