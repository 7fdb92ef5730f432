package weir.uncertainty.functions;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.function.Evaluator;
import weir.api.problem.RunException;

/** An argument's values for some rows. One that cannot be computed fails only when it is read, since it may stand in no world. */
final class LazyArgumentValues {
    private final Evaluator evaluator;
    private final Batch rows;
    private final @Nullable Column values;

    private LazyArgumentValues(Evaluator evaluator, Batch rows, @Nullable Column values) {
        this.evaluator = evaluator;
        this.rows = rows;
        this.values = values;
    }

    static List<LazyArgumentValues> of(List<Evaluator> evaluators, Batch rows) {
        return evaluators.stream().map(evaluator -> of(evaluator, rows)).toList();
    }

    private static LazyArgumentValues of(Evaluator evaluator, Batch rows) {
        try {
            return new LazyArgumentValues(evaluator, rows, evaluator.evaluate(rows));
        } catch (RunException thrownAgainIfRead) {
            return new LazyArgumentValues(evaluator, rows, null);
        }
    }

    @Nullable
    Object value(int row) {
        return values != null
                ? values.value(row)
                : evaluator.evaluate(rows.slice(row, row + 1)).value(0);
    }
}
