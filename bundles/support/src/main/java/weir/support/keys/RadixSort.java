package weir.support.keys;

/** A stable sort by 64 bits without a sign, a byte at a time. It skips the bytes in which all agree. */
final class RadixSort {
    private static final int DIGITS = 1 << Byte.SIZE;

    private RadixSort() {}

    /** Sorts the keys in place, and gives the index that each had. */
    static int[] sort(long[] keys) {
        long differing = 0;
        for (long key : keys) {
            differing |= key ^ keys[0];
        }
        long[] from = keys;
        int[] fromRows = RowSorter.asTheyAre(keys.length);
        var to = new long[keys.length];
        var toRows = new int[keys.length];
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
            if (digit(differing, shift) != 0) {
                scatter(from, fromRows, to, toRows, shift);
                long[] emptied = from;
                int[] emptiedRows = fromRows;
                from = to;
                fromRows = toRows;
                to = emptied;
                toRows = emptiedRows;
            }
        }
        System.arraycopy(from, 0, keys, 0, keys.length);
        return fromRows;
    }

    private static void scatter(long[] from, int[] fromRows, long[] to, int[] toRows, int shift) {
        var next = new int[DIGITS + 1];
        for (long key : from) {
            next[digit(key, shift) + 1]++;
        }
        for (int digit = 1; digit < DIGITS; digit++) {
            next[digit] += next[digit - 1];
        }
        for (int index = 0; index < from.length; index++) {
            int place = next[digit(from[index], shift)]++;
            to[place] = from[index];
            toRows[place] = fromRows[index];
        }
    }

    private static int digit(long key, int shift) {
        return (int) (key >>> shift) & (DIGITS - 1);
    }
}
