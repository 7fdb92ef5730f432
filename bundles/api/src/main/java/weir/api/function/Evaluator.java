package weir.api.function;

import java.util.ArrayList;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.problem.RunException;

/** A compiled expression. One thread calls it at a time, and a row's value depends on that row alone. */
@ConsumerType
@FunctionalInterface
public interface Evaluator {
    /**
     * A value for each row, of exactly the expression's type.
     *
     * @throws RunException for a row that has no value, as on overflow
     */
    Column evaluate(Batch rows);

    static List<Column> evaluateAll(List<Evaluator> evaluators, Batch rows) {
        var columns = new ArrayList<Column>(evaluators.size());
        for (Evaluator evaluator : evaluators) {
            columns.add(evaluator.evaluate(rows));
        }
        return columns;
    }
}
