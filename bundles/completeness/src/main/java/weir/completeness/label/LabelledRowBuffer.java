package weir.completeness.label;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.operator.Output;
import weir.support.rows.BoxedRow;
import weir.support.slots.IntDeque;
import weir.support.slots.SlottedRowStore;

/** Gathers rows of open windows, with their labels and moments, into batches. */
final class LabelledRowBuffer {
    private static final int BATCH_ROWS = 4096;

    private final List<Type> labelTypes;
    private final SlottedRowStore rows;
    private final List<BoxedRow> labels = new ArrayList<>();
    private final IntDeque moments = new IntDeque();
    private final IntDeque retracted = new IntDeque();

    LabelledRowBuffer(List<Type> rowTypes, List<Type> labelTypes) {
        this.labelTypes = labelTypes;
        rows = new SlottedRowStore(rowTypes);
    }

    /** Adds one copy, with the labels that it now has. */
    void add(WindowResultRows.EqualRows entry, boolean retraction, int moment, Output out) {
        if (retraction) {
            retracted.add(labels.size());
        }
        rows.set(labels.size(), entry.store(), entry.slot);
        labels.add(entry.labels);
        moments.add(moment);
        if (labels.size() == BATCH_ROWS) {
            flush(out);
        }
    }

    void flush(Output out) {
        if (labels.isEmpty()) {
            return;
        }
        var slots = new int[labels.size()];
        Arrays.setAll(slots, slot -> slot);
        boolean[] signs = retracted.isEmpty() ? null : new boolean[slots.length];
        while (signs != null && !retracted.isEmpty()) {
            signs[retracted.removeFirst()] = true;
        }
        Batch own = rows.rows(slots);
        Batch labelled = new Batch(own.columns(), own.times(), signs)
                .plus(BoxedRow.toColumns(labelTypes, labels))
                .withMoments(moments.toArray());
        labels.clear();
        moments.clear();
        out.emit(labelled);
    }
}
