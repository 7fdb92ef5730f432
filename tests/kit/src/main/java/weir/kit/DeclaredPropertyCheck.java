package weir.kit;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.plan.Plan;
import weir.api.property.PlanProperties;
import weir.api.property.TimeOrder;
import weir.api.time.EventTime;
import weir.support.rows.BoxedRow;

/** Holds an operator's rows to the changelog mode, the order, the event times and the key that are derived for its step. */
final class DeclaredPropertyCheck {
    private final Plan step;
    private final PlanProperties properties;
    private final int[] eventTimes;
    private final int @Nullable [] key;

    /** For each value of the key, its insertions less its retractions. */
    private final Map<BoxedRow, Integer> standing = new HashMap<>();

    private long latest = EventTime.BEGINNING;

    DeclaredPropertyCheck(Plan step, PlanProperties properties) {
        this.step = step;
        this.properties = properties;
        Schema schema = step.schema();
        eventTimes = schema.indexesOf(
                schema.names().stream().filter(properties::isEventTime).toList());
        key = properties.key().map(schema::indexesOf).orElse(null);
    }

    void check(Batch rows) {
        for (int row = 0; row < rows.size(); row++) {
            long time = rows.times()[row];
            require(properties.mayRetract() || !rows.isRetraction(row), "it retracted a row");
            require(properties.order() != TimeOrder.SORTED || time >= latest, "it gave a row out of order");
            latest = time;
            for (int column : eventTimes) {
                require(
                        !(rows.column(column).value(row) instanceof Long value) || value == time,
                        "a column that should hold the event time does not");
            }
            if (key != null) {
                standing.merge(BoxedRow.of(rows.columns(key), row), rows.isRetraction(row) ? -1 : 1, Integer::sum);
            }
        }
    }

    /** Once the input has ended. */
    void checkKey() {
        require(standing.values().stream().allMatch(count -> count <= 1), "two of its rows agree on the key");
    }

    private void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new AssertionError("the " + step.kind() + " operator contradicts its properties: " + otherwise);
        }
    }
}
