package example.shifts;

import java.util.Optional;
import org.osgi.service.component.annotations.Component;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.quality.metric.Dimension;
import weir.quality.metric.Metric;
import weir.quality.metric.MetricKind;

/** {@code shifts:InShift}: whether a row was made during the shift in which its device is at work. */
@Component(service = MetricKind.class)
public final class InShift implements MetricKind {
    private static final Parameter COLUMN = Parameter.required("column", Parameter.Kind.TEXT, "a TIMESTAMP column");
    private static final Parameter SHIFT = Parameter.required("shift", Parameter.Kind.TEXT, "early, late or night");

    @Override
    public Description describe() {
        return Description.of("InShift", "Whether a time lies in a shift.", COLUMN, SHIFT);
    }

    @Override
    public String namespace() {
        return "urn:example:shifts#";
    }

    @Override
    public Optional<Dimension> dimension() {
        return Optional.of(Dimension.CONSISTENCY);
    }

    @Override
    public Expression define(Metric metric) {
        Expression time = metric.column(COLUMN);
        if (time.type() != Type.TIMESTAMP) {
            throw metric.wrong(COLUMN, "the column '" + time + "' is a " + time.type() + "; name a TIMESTAMP");
        }
        String shift = metric.text(SHIFT);
        if (!ShiftName.SHIFTS.contains(shift)) {
            throw metric.wrong(SHIFT, "there is no shift '" + shift + "'; name one of " + ShiftName.SHIFTS);
        }
        return metric.call("=", metric.call(ShiftName.NAME, time), new Expression.Literal(shift, Type.STRING));
    }
}
