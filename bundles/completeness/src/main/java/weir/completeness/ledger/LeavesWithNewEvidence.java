package weir.completeness.ledger;

import weir.completeness.time.SparseIntSet;

/** The leaves of which there has been news. */
public final class LeavesWithNewEvidence {
    private final SparseIntSet leaves = new SparseIntSet();

    /** It starts so, and until a reader takes the news, noting it costs nothing. */
    private boolean all = true;

    void add(int leaf) {
        if (!all) {
            leaves.add(leaf);
        }
    }

    void addAll() {
        all = true;
    }

    /** Whether any leaf may have changed. */
    public boolean isAll() {
        return all;
    }

    /** Takes the news. It is of these leaves, unless {@link #isAll} was true. */
    public int[] take() {
        all = false;
        return leaves.take();
    }
}
