package weir.shedders;

import weir.api.load.SchedulingPolicy;
import weir.api.plugin.Description;

/** All claims are equal, so the one that has waited longest goes first. */
final class RoundRobinSchedulingPolicy implements SchedulingPolicy {
    @Override
    public Description describe() {
        return Description.of("round_robin", "Gives the queries their turns one after another.");
    }

    @Override
    public double urgency(Claim claim) {
        return 0;
    }
}
