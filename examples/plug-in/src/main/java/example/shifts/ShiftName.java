package example.shifts;

import java.time.Duration;
import java.util.List;
import org.osgi.service.component.annotations.Component;
import weir.api.data.Type;
import weir.api.function.ScalarFunction;
import weir.api.function.Signature;
import weir.api.function.SimpleFunction;
import weir.api.plugin.Description;

/** {@code shift_name(ts)}: which of the day's three shifts a time lies in. */
@Component(service = ScalarFunction.class)
public final class ShiftName implements SimpleFunction {
    static final String NAME = "shift_name";
    static final List<String> SHIFTS = List.of("early", "late", "night");
    private static final long LENGTH = Duration.ofHours(8).toMillis();

    @Override
    public Description describe() {
        return Description.of(NAME, "'early' from 06:00 UTC, 'late' from 14:00 and 'night' from 22:00.");
    }

    @Override
    public List<Signature> signatures() {
        return List.of(Signature.of(Type.STRING, Type.TIMESTAMP));
    }

    @Override
    public Object apply(List<Object> arguments) {
        long shift = Math.floorDiv((Long) arguments.get(0) - ShiftWindow.FIRST_START, LENGTH);
        return SHIFTS.get(Math.floorMod(shift, SHIFTS.size()));
    }
}
