package weir.operators.aggregate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.function.InvertibleAccumulator;
import weir.api.problem.RunException;

/** Gathers a column of results for each measure. One that has no value, as when a sum overflows, is NULL and is noted. */
final class AggregateResultColumns {
    private final List<Type> types;
    private final int size;
    private final List<List<Column>> pieces = new ArrayList<>();
    private final int[] gathered;
    private final Map<Integer, RunException> failures = new HashMap<>();

    AggregateResultColumns(List<Type> types, int size) {
        this.types = types;
        this.size = size;
        gathered = new int[types.size()];
        types.forEach(type -> pieces.add(new ArrayList<>(1)));
    }

    /** Adds the next results of a measure. */
    void add(int measure, InvertibleAccumulator.GroupResults results, int[] groups) {
        try {
            pieces.get(measure).add(results.of(groups));
            gathered[measure] += groups.length;
        } catch (RunException failure) {
            if (groups.length > 1) {
                for (int group : groups) {
                    add(measure, results, new int[] {group});
                }
                return;
            }
            pieces.get(measure).add(Column.repeat(types.get(measure), null, 1));
            failures.putIfAbsent(gathered[measure]++, failure);
        }
    }

    /** By the number of the result. */
    Map<Integer, RunException> failures() {
        return failures;
    }

    List<Column> columns() {
        var columns = new ArrayList<Column>(types.size());
        for (int measure = 0; measure < types.size(); measure++) {
            List<Column> some = pieces.get(measure);
            if (some.size() == 1) {
                columns.add(some.get(0));
            } else {
                var whole = new ColumnBuilder(types.get(measure), size);
                some.forEach(piece -> whole.addAll(piece, 0, piece.size()));
                columns.add(whole.build());
            }
        }
        return columns;
    }
}
