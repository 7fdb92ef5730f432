package weir.shedders;

import java.util.Arrays;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** Some of the recent utilities, in order of size. It takes every one until it is full, and then about one in sixteen. */
final class SheddingUtilitySample {
    private static final int SIZE = 256;
    private static final int SKIP_BITS = 4;

    /** Multiples of it spread evenly, and keep step with no period that the rows may have. */
    private static final long GOLDEN = 0x9E3779B97F4A7C15L;

    private double[] byAge = new double[SIZE];
    private double[] sorted = new double[SIZE];
    private long seen;
    private long taken;

    /** The share that {@link #edge} and {@link #partAtEdge} hold for, or NaN. */
    private double cutFor = Double.NaN;

    private double edge;
    private double partAtEdge;

    void see(double value) {
        if ((++seen * GOLDEN) >>> (Long.SIZE - SKIP_BITS) != 0 && taken >= SIZE) {
            return;
        }
        int slot = (int) (taken % SIZE);
        int others = (int) Math.min(taken, SIZE - 1);
        if (taken >= SIZE) {
            int oldest = countBelow(byAge[slot], SIZE);
            System.arraycopy(sorted, oldest + 1, sorted, oldest, others - oldest);
        }
        int place = countBelow(value, others);
        System.arraycopy(sorted, place, sorted, place + 1, others - place);
        sorted[place] = value;
        byAge[slot] = value;
        taken++;
        cutFor = Double.NaN;
    }

    /** What part of the rows with a value lie among a share of the least. */
    double partAmongLeast(double value, double share) {
        if (share != cutFor) {
            int size = (int) Math.min(taken, SIZE);
            edge = sorted[Math.min(size - 1, (int) (share * size))];
            int below = countBelow(edge, size);
            int upTo = edge == Double.POSITIVE_INFINITY ? size : countBelow(Math.nextUp(edge), size);
            partAtEdge = (share * size - below) / (upTo - below);
            cutFor = share;
        }
        // A utility that keeps rising is always above the edge, so at a very high share even the best must go.
        return share == 0 ? 0 : value < edge ? 1 : value == edge ? partAtEdge : Math.max(0, 1 - (1 - share) * SIZE);
    }

    private int countBelow(double value, int size) {
        int low = 0;
        int high = size;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (sorted[middle] < value) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    void save(StateWriter out) {
        out.writeLong(seen);
        out.writeLong(taken);
        out.writeDoubles(byAge);
    }

    void restore(StateReader in) {
        seen = in.readLong();
        taken = in.readLong();
        byAge = in.readDoubles();
        sorted = byAge.clone();
        Arrays.sort(sorted, 0, (int) Math.min(taken, SIZE));
    }
}
