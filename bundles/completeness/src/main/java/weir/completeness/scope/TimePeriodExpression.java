package weir.completeness.scope;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;

/**
 * An expression of time alone by which a query without a window groups or tests rows, such as {@code DATE(ts)}.
 *
 * @param pinned the result column that equals it, if no row with another value has a say
 * @param grains expressions that never come back to an earlier value, such that it stays the same while they do. None if not known
 * @param namedTimes for each time that it compares with, a condition that holds from that time on
 */
public record TimePeriodExpression(
        Expression value,
        PeriodUse use,
        @Nullable String pinned,
        List<Expression> grains,
        List<Expression> namedTimes) {
    /** What a query does with it. */
    public enum PeriodUse {
        /** Rows with the same value belong together. */
        GROUP,
        /** As a group, by a column that is taken to hold the date. The pinned column may spell it otherwise, or hold a time of day. */
        DATE,
        /** The rows for which it is true belong together. */
        TEST,
        /** As a test, and no other row has a say. */
        FILTER
    }

    static TimePeriodExpression of(Expression value, PeriodUse use, @Nullable String pinned) {
        List<Expression> grains = TimeFunctionTraits.grains(value).distinct().toList();
        return new TimePeriodExpression(
                value,
                use,
                pinned,
                grains.stream().anyMatch(TimeFunctionTraits::isInstant) ? List.of() : grains,
                TimeFunctionTraits.namedTimes(value).distinct().toList());
    }

    /** Whether it rules out some times. */
    public boolean narrows() {
        return pinned != null || use == PeriodUse.FILTER;
    }

    /** Whether a result has one stretch of time by it, as by {@code DATE(ts)} and not by {@code HOUR(ts)}. */
    public boolean pinsOneStretch() {
        return pinned != null && use == PeriodUse.GROUP && TimeFunctionTraits.neverRecurs(value);
    }

    Parameters parameters() {
        return Parameters.NONE
                .with("value", value)
                .with("role", use.name())
                .with("pinned", pinned)
                .with("grains", grains)
                .with("named_times", namedTimes);
    }

    static TimePeriodExpression of(Parameters stored) {
        return new TimePeriodExpression(
                stored.expression("value"),
                PeriodUse.valueOf(stored.text("role")),
                stored.find("pinned", String.class).orElse(null),
                stored.list("grains", Expression.class),
                stored.list("named_times", Expression.class));
    }
}
