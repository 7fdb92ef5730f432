package example.shifts;

import java.time.Duration;
import java.time.ZoneId;
import org.osgi.service.component.annotations.Component;
import weir.api.plan.Parameters;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.time.Span;
import weir.api.time.TimeAmount;
import weir.api.window.Slicing;
import weir.api.window.TimeWindow;
import weir.api.window.WindowKind;

/** {@code [shift(8 HOURS)]}: shifts of work, of which the first starts at 06:00 UTC. */
@Component(service = WindowKind.class)
public final class ShiftWindow implements TimeWindow {
    static final long FIRST_START = Duration.ofHours(6).toMillis();
    private static final Parameter LENGTH =
            Parameter.required("length", Parameter.Kind.DURATION, "how long a shift is");

    @Override
    public Description describe() {
        return Description.of("shift", "Shifts of work from 06:00 UTC.", LENGTH);
    }

    @Override
    public Slicing slicing(Parameters arguments, ZoneId zone) {
        return new Shifts(arguments.get(LENGTH.name(), TimeAmount.class).length());
    }

    private record Shifts(long length) implements Slicing {
        @Override
        public Span windowEndingAfter(long time) {
            long start = time - Math.floorMod(time - FIRST_START, length);
            return new Span(start, start + length);
        }

        @Override
        public Span sliceAt(long time) {
            return windowEndingAfter(time);
        }
    }
}
