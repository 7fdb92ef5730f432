package weir.operators.join.pairs;

import java.util.List;
import weir.api.data.Column;
import weir.support.slots.SlottedRowStore;

/** The rows of one side of a join, in numbered slots. */
public interface JoinSideRows {
    /** Some columns of the rows in some slots. {@link SlottedRowStore#NONE} gives NULLs. */
    List<Column> columns(int[] columns, int[] slots);

    /** For each slot, how many matches its row has. {@link JoinPairBuffer} keeps it up for a side whose unmatched rows are given. */
    int[] matches();
}
