package weir.functions.aggregate;

import java.util.Arrays;

/** A multiset of doubles in order. It is cut into blocks, so that a change moves few of them. */
final class SortedDoubleMultiset {
    private static final int LARGEST_BLOCK = 512;
    private static final int BYTES_PER_VALUE = 16;
    private static final int OWN_BYTES = 120;

    /** None is empty, unless it is the only one. */
    private double[][] blocks = {new double[4]};

    private int[] sizes = {0};
    private int blockCount = 1;
    private int size;

    /** The block that was read last, and how many values are before it. The same rank is read again and again. */
    private int lastRead;

    private int beforeLastRead;

    /** An estimate of the heap that so many hold with so many values in all. */
    static long footprint(int multisets, long values) {
        return (long) multisets * OWN_BYTES + values * BYTES_PER_VALUE;
    }

    int size() {
        return size;
    }

    void add(double value) {
        int block = blockFor(value);
        if (sizes[block] == LARGEST_BLOCK) {
            split(block);
            block = blockFor(value);
        }
        if (sizes[block] == blocks[block].length) {
            blocks[block] = Arrays.copyOf(blocks[block], 2 * sizes[block]);
        }
        int found = Arrays.binarySearch(blocks[block], 0, sizes[block], value);
        int place = found < 0 ? -found - 1 : found;
        System.arraycopy(blocks[block], place, blocks[block], place + 1, sizes[block] - place);
        blocks[block][place] = value;
        count(block, 1);
    }

    /** It must have the value. */
    void remove(double value) {
        int block = blockFor(value);
        int place = Arrays.binarySearch(blocks[block], 0, sizes[block], value);
        System.arraycopy(blocks[block], place + 1, blocks[block], place, sizes[block] - place - 1);
        count(block, -1);
        if (sizes[block] == 0 && blockCount > 1) {
            moveBlocks(block + 1, -1);
        } else if (4 * sizes[block] < blocks[block].length && sizes[block] > 1) {
            blocks[block] = Arrays.copyOf(blocks[block], blocks[block].length / 2);
        }
    }

    /** @param rank from 0 for the least */
    double get(int rank) {
        while (rank < beforeLastRead) {
            beforeLastRead -= sizes[--lastRead];
        }
        while (rank >= beforeLastRead + sizes[lastRead]) {
            beforeLastRead += sizes[lastRead++];
        }
        return blocks[lastRead][rank - beforeLastRead];
    }

    /** The first whose greatest value is no less, or else the last. */
    private int blockFor(double value) {
        int low = 0;
        for (int high = blockCount - 1; low < high; ) {
            int middle = (low + high) >>> 1;
            if (Double.compare(blocks[middle][sizes[middle] - 1], value) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private void count(int block, int more) {
        sizes[block] += more;
        size += more;
        beforeLastRead += block < lastRead ? more : 0;
    }

    private void split(int block) {
        if (blockCount == blocks.length) {
            blocks = Arrays.copyOf(blocks, 2 * blockCount);
            sizes = Arrays.copyOf(sizes, blocks.length);
        }
        moveBlocks(block, 1);
        sizes[block] = LARGEST_BLOCK / 2;
        sizes[block + 1] = LARGEST_BLOCK / 2;
        blocks[block + 1] = Arrays.copyOfRange(blocks[block], LARGEST_BLOCK / 2, LARGEST_BLOCK);
    }

    private void moveBlocks(int from, int by) {
        System.arraycopy(blocks, from, blocks, from + by, blockCount - from);
        System.arraycopy(sizes, from, sizes, from + by, blockCount - from);
        blockCount += by;
        lastRead = 0;
        beforeLastRead = 0;
    }
}
