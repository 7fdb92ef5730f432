package weir.engine.runtime.intake.table;

import java.util.Arrays;
import java.util.BitSet;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.intake.view.LastVersions;
import weir.support.rows.RowBuffer;

/** The rows of a table with a PRIMARY KEY. Those that have been replaced never take much more room than those that stand. */
public final class LastTableRows {
    private static final int LEAST_MERGED = 1 << 16;

    private final Scan scan;
    private final RuntimeEnvironment environment;

    /** Those among all that only remove their key. */
    private final BitSet removals = new BitSet();

    private RowBuffer all;
    private Batch standing;

    public LastTableRows(Scan scan, RuntimeEnvironment environment) {
        this.scan = scan;
        this.environment = environment;
        all = new RowBuffer(scan.schema().types());
        standing = all.rows();
    }

    public void add(Batch rows) {
        if (!rows.isEmpty()) {
            all.add(rows);
        }
        if (all.size() > 2L * standing.size() + LEAST_MERGED) {
            merge();
        }
    }

    /** @param row has the key of the one that is gone */
    void remove(Batch row) {
        removals.set(all.size());
        add(row);
    }

    /** The very same batch until more are added. */
    public Batch standing() {
        if (all.size() > standing.size()) {
            merge();
        }
        return standing;
    }

    private void merge() {
        Batch rows = all.rows();
        int[] last =
                LastVersions.of(rows, scan.schema().indexesOf(scan.key()), LastVersions.deletedOf(scan, environment));
        standing =
                rows.take(Arrays.stream(last).filter(row -> !removals.get(row)).toArray());
        removals.clear();
        all = new RowBuffer(scan.schema().types());
        all.add(standing);
    }
}
