package weir.api.algebra;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Schema;
import weir.api.operator.Lineage;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.property.StepPropertyDeclarer;
import weir.api.property.TemporalForm;

/**
 * A stream seen through a window.
 *
 * <p>A stepped window gives each window's rows together, once it closes, with the window's last millisecond as their
 * event time and its bounds in added columns. A continuous one gives each row as it enters and retracts it as it
 * leaves, in order of time.
 *
 * @param bounds the added columns, which together tell one window from another: its start and end, and for {@link
 *     Shape#STEPPED} also a number that rises with each window, and its partition's keys. None for a continuous window
 * @param earlyBy for an early result, how far short of its end the watermark is when a timed window first gives its rows.
 *     Those that come later follow at once
 */
public record WindowStep(
        Plan input,
        WindowCall window,
        Shape shape,
        List<Expression> partitionBy,
        Schema bounds,
        @Nullable Long earlyBy) implements Lineage {
    public static final String KIND = "window";

    /** What moves a window's edges. */
    public enum Shape {
        /** Stepped, by time alone. Rows may come in any order, and partitions make no difference. */
        TIMED,
        /** Stepped, by its rows. Each partition has windows of its own. */
        STEPPED,
        /** Changing at each instant at which a row enters or leaves. */
        CONTINUOUS
    }

    public static WindowStep of(Plan plan) {
        Parameters parameters = plan.parameters();
        return new WindowStep(
                plan.input(),
                WindowCall.of(parameters.get("window", Parameters.class)),
                Shape.valueOf(parameters.text("shape")),
                parameters.list("partition_by", Expression.class),
                plan.own(),
                parameters.find("early_by", Long.class).orElse(null));
    }

    /** The same, giving its rows no earlier than this. One that is not early stays as it is. */
    public WindowStep earlyByAtMost(long most) {
        return earlyBy == null
                ? this
                : new WindowStep(input, window, shape, partitionBy, bounds, Math.min(earlyBy, most));
    }

    public Plan plan() {
        Parameters parameters = Parameters.NONE
                .with("window", window.parameters())
                .with("shape", shape.name())
                .with("partition_by", partitionBy)
                .with("early_by", earlyBy);
        return Plan.carrying(KIND, parameters, List.of(input), bounds);
    }

    /** Whether a continuous one retracts depends on its window's plug-in, which the planner asks. */
    @Override
    public void declare(StepPropertyDeclarer properties) {
        properties
                .form(shape == Shape.CONTINUOUS ? TemporalForm.CHANGING_RELATION : TemporalForm.STREAM)
                .ignoresOtherColumns();
        if (earlyBy == null) {
            properties.holdsRowsBack();
        } else {
            properties.earlyBy(earlyBy);
        }
    }

    @Override
    public Stream<String> columnsRead(Plan step, Set<String> wanted) {
        return Stream.concat(
                wanted.stream(),
                Expression.columnsOf(Stream.concat(window.arguments().expressions().stream(), partitionBy.stream())));
    }
}
