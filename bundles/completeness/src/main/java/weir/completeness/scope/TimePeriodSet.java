package weir.completeness.scope;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.WindowCall;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;

/**
 * The periods over one kind of time.
 *
 * @param times the columns that they read: a stream's event time, or a window's start and end
 * @param window the window of those, if its edges depend on time alone
 */
public record TimePeriodSet(
        Schema times, @Nullable WindowCall window, List<TimePeriodExpression> each, List<TablePeriods> tables) {
    boolean isEmpty() {
        return each.isEmpty() && tables.isEmpty();
    }

    Parameters parameters() {
        return Parameters.NONE
                .with(
                        "times",
                        times.fields().stream().map(Expression.Reference::to).toList())
                .with("window", window == null ? null : window.name())
                .with("arguments", window == null ? null : window.arguments())
                .with(
                        "each",
                        each.stream().map(TimePeriodExpression::parameters).toList())
                .with(
                        "tables",
                        tables.isEmpty()
                                ? null
                                : tables.stream().map(TablePeriods::parameters).toList());
    }

    static TimePeriodSet of(Parameters stored) {
        return new TimePeriodSet(
                new Schema(stored.list("times", Expression.Reference.class).stream()
                        .map(column -> new Field(column.name(), column.type()))
                        .toList()),
                stored.has("window")
                        ? new WindowCall(stored.text("window"), stored.get("arguments", Parameters.class))
                        : null,
                stored.list("each", Parameters.class).stream()
                        .map(TimePeriodExpression::of)
                        .toList(),
                stored.list("tables", Parameters.class).stream()
                        .map(TablePeriods::of)
                        .toList());
    }
}
