package weir.completeness.ledger;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The leaves of which there has been news. */
public final class Touched {
    private final BitSet marked = new BitSet();
    private final List<Integer> leaves = new ArrayList<>();
    /** It starts so, and until a reader clears it, news costs nothing. */
    private boolean all = true;

    void add(int leaf) {
        if (!all && !marked.get(leaf)) {
            marked.set(leaf);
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

    public List<Integer> leaves() {
        return leaves;
    }

    public void clear() {
        leaves.forEach(marked::clear);
        leaves.clear();
        all = false;
    }
}
