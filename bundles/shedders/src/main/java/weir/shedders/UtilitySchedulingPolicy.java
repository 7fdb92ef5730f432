package weir.shedders;

import weir.api.load.SchedulingPolicy;
import weir.api.plugin.Description;

/** A claim is as urgent as its utility falls: the steepest loss for each second of delay, looking a little and a long way ahead. */
final class UtilitySchedulingPolicy implements SchedulingPolicy {
    private static final double NEAREST_MILLIS = 50;
    private static final int LOOKS = 8;

    @Override
    public Description describe() {
        return Description.of("utility", "Gives the next turn to the queries that would lose most by waiting.");
    }

    @Override
    public double urgency(Claim claim) {
        double now = claim.utilityAfter(0);
        double steepest = 0;
        double delay = NEAREST_MILLIS;
        for (int look = 0; look < LOOKS; look++, delay *= 2) {
            steepest = Math.max(steepest, 1000 * (now - claim.utilityAfter(delay)) / delay);
        }
        return steepest;
    }
}
