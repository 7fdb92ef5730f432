package example.shifts;

import java.security.Policy;
import org.osgi.service.component.annotations.Component;
import weir.api.load.Shedder;
import weir.api.plan.Parameters;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.time.TimeAmount;

/** {@code shedder = 'handover'}: drops the rows from the middle of a shift first, since trouble comes when shifts change. */
@Component(service = Shedder.class)
public final class HandoverShedder implements Shedder {
    private static final Parameter LENGTH =
            Parameter.withDefault("length", Parameter.Kind.DURATION, "8 hours", "how long a shift is");

    @Override
    public Description describe() {
        return Description.of("handover", "Spares the rows near a change of shifts.", LENGTH);
    }

    @Override
    public Policy policy(Parameters arguments) {
        long length = arguments.get(LENGTH.name(), TimeAmount.class).length();
        if (length < 1) {
            throw new IllegalArgumentException("length must be above 0");
        }
        return offer -> {
            var chances = new double[offer.size()];
            // The risk swings about the share as far as it can, so that over a whole shift just that share is dropped.
            double swing = Math.min(offer.share(), 1 - offer.share());
            for (int row = 0; row < chances.length; row++) {
                double intoShift =
                        (double) Math.floorMod(offer.times()[row] - ShiftWindow.FIRST_START, length) / (double) length;
                double risk = offer.share() - swing * Math.cos(2 * Math.PI * intoShift);
                chances[row] = offer.draw(row) < risk ? DROP : 1 - risk;
            }
            return chances;
        };
    }
}
