package weir.completeness.scope;

import java.util.List;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;

/**
 * The periods that the rows of a table name, as shifts do in {@code ts >= since AND ts < until}. Each expression reads the times of a
 * {@link TimePeriodSet} and one row of the table.
 *
 * @param input the table's number among those of its {@link LabelScopeWithInputs}
 * @param rows which of the table's rows matter to a result
 * @param mayBeNull whether a row of NULLs stands for all times at which the stream's rows match none
 * @param namedTimes for each time that a row names, a condition that holds from that time on
 * @param limits conditions that change only at those times, and without which no row of the stream has a say
 * @param recurring conditions whose periods come round again, as those on {@code HOUR(ts)} do
 * @param grains of those, as in {@link TimePeriodExpression}. They read no column of the table
 */
public record TablePeriods(
        int input,
        ScopeRowSelector rows,
        boolean mayBeNull,
        List<Expression> namedTimes,
        List<Expression> limits,
        List<Expression> recurring,
        List<Expression> grains) {

    Parameters parameters() {
        return Parameters.NONE
                .with("input", (long) input)
                .with("rows", rows.parameters())
                .with("may_be_null", mayBeNull)
                .with("named_times", namedTimes)
                .with("limits", limits)
                .with("recurring", recurring)
                .with("grains", grains);
    }

    static TablePeriods of(Parameters stored) {
        return new TablePeriods(
                (int) stored.integer("input"),
                ScopeRowSelector.of(stored.get("rows", Parameters.class)),
                stored.flag("may_be_null"),
                stored.list("named_times", Expression.class),
                stored.list("limits", Expression.class),
                stored.list("recurring", Expression.class),
                stored.list("grains", Expression.class));
    }
}
