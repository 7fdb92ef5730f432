package weir.completeness.evaluation;

import java.util.List;
import weir.support.rows.BoxedRow;

/** The row whose scope is being worked out. */
@FunctionalInterface
public interface LabelledResultRowValues {
    /** For a scope that pins no column. */
    LabelledResultRowValues ANY = columns -> BoxedRow.EMPTY;

    BoxedRow valuesOf(List<String> columns);

    /** The number under which a tracker knows its values of the pinned columns. */
    default int keyIn(LabelLookbackTracker tracker) {
        return tracker.keyOf(valuesOf(tracker.pinned()));
    }
}
