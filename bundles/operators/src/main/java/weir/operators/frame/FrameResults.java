package weir.operators.frame;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weir.api.data.Column;
import weir.api.problem.RunException;

/**
 * A column for each call.
 *
 * @param failures by row, the error of a call that has no value there, as when a sum overflows
 */
record FrameResults(List<Column> columns, Map<Integer, RunException> failures) {
    FrameResults take(int[] rows) {
        var taken = new HashMap<Integer, RunException>();
        for (int row = 0; !failures.isEmpty() && row < rows.length; row++) {
            RunException failure = failures.get(rows[row]);
            if (failure != null) {
                taken.put(row, failure);
            }
        }
        return new FrameResults(
                columns.stream().map(column -> column.take(rows)).toList(), taken);
    }
}
