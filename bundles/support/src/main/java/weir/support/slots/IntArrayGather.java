package weir.support.slots;

/** Picks elements of an array of ints, as {@code Column.take} does of a column. */
public final class IntArrayGather {
    private IntArrayGather() {}

    /** What an array holds for the given rows. */
    public static int[] take(int[] values, int[] rows) {
        var taken = new int[rows.length];
        for (int index = 0; index < rows.length; index++) {
            taken[index] = values[rows[index]];
        }
        return taken;
    }
}
