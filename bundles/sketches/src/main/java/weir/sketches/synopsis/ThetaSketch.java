package weir.sketches.synopsis;

import java.util.Arrays;
import org.apache.datasketches.thetacommon.BinomialBoundsN;
import weir.api.data.Column;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/**
 * A theta sketch of the k minimum values: it keeps the least hashes, and the next one, theta, tells what share of all
 * hashes they are. Neither the order of the rows nor how they were merged leaves a trace.
 */
public final class ThetaSketch implements Synopsis<ThetaSketch> {
    private static final int STANDARD_DEVIATIONS = 3;
    private static final int OWN_BYTES = 32;

    /** So many hashes may wait to be sorted in, beyond a fifth of all. */
    private static final int FEW = 4;

    private final int size;
    private final LazilySortedLongs hashes = new LazilySortedLongs();

    /** No hash from this one on can be among the least. */
    private long ceiling = Long.MAX_VALUE;

    public ThetaSketch(int size) {
        this.size = size;
    }

    @Override
    public void add(Column values, int row, long time) {
        long hash = StableHashes.of(values, row) >>> 1;
        if (hash < ceiling && !hashes.hasSorted(hash)) {
            hashes.add(hash);
            if (hashes.pendingCount() >= FEW + hashes.size() / 5) {
                trim();
            }
        }
    }

    @Override
    public void merge(ThetaSketch later) {
        hashes.addAll(later.least());
        trim();
    }

    public long estimate() {
        return isExact() ? least().length : Math.max(size + 1L, Math.round(size / theta()));
    }

    public long lowerBound() {
        return isExact()
                ? estimate()
                : Math.max(size + 1L, (long) BinomialBoundsN.getLowerBound(size, theta(), STANDARD_DEVIATIONS, false));
    }

    public long upperBound() {
        return isExact()
                ? estimate()
                : Math.max(estimate(), (long)
                        Math.ceil(BinomialBoundsN.getUpperBound(size, theta(), STANDARD_DEVIATIONS, false)));
    }

    private boolean isExact() {
        return least().length <= size;
    }

    private double theta() {
        return least()[size] / 0x1p63;
    }

    /** The least different hashes, up to theta. */
    private long[] least() {
        if (hashes.pendingCount() > 0) {
            trim();
        }
        return hashes.ascending();
    }

    private void trim() {
        long[] all = hashes.ascending();
        var kept = new long[Math.min(all.length, size + 1)];
        int count = 0;
        for (int place = 0; place < all.length && count < kept.length; place++) {
            if (place == 0 || all[place] != all[place - 1]) {
                kept[count++] = all[place];
            }
        }
        hashes.replaceWith(count == kept.length ? kept : Arrays.copyOf(kept, count));
        ceiling = count > size ? kept[size] : Long.MAX_VALUE;
    }

    @Override
    public void save(StateWriter out) {
        out.writeLongs(least());
    }

    @Override
    public void restore(StateReader in) {
        hashes.replaceWith(in.readLongs());
        trim();
    }

    @Override
    public long footprint() {
        return OWN_BYTES + hashes.footprint();
    }
}
