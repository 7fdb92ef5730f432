package weir.shedders;

import java.security.Policy;
import java.time.Instant;
import java.time.zone.ZoneRules;
import weir.api.load.Shedder;
import weir.api.plan.Parameters;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.time.TimeAmount;

/**
 * Drops whole windows of whole leaves. Leaves sit on a wheel that moves on with each window, and those on the first part of it
 * are dropped. So a leaf is kept for many windows in a row, which matters because the rows on either side prove a window's edges.
 */
final class WindowShedder implements Shedder {
    private static final long USUAL_LENGTH = 60_000;
    private static final long DAY = 86_400_000;
    private static final Parameter ROTATION = Parameter.withDefault(
            "rotation",
            Parameter.Kind.INTEGER,
            "32",
            "after how many windows every leaf has had its share of the loss");
    private static final Parameter BY = Parameter.optional(
            "by", Parameter.Kind.EXPRESSION, "what to take for a row's leaf, in place of the roster's");

    @Override
    public Description describe() {
        return Description.of(
                "window", "Drops whole windows of whole leaves, so that the others stay exact.", WINDOW, ROTATION, BY);
    }

    @Override
    public Policy policy(Parameters arguments) {
        long length = arguments
                .find(WINDOW.name(), TimeAmount.class)
                .map(TimeAmount::length)
                .orElse(USUAL_LENGTH);
        long rotation = arguments.integer(ROTATION.name());
        if (length < 1 || rotation < 1) {
            throw new IllegalArgumentException((length < 1 ? "window" : "rotation") + " must be above 0");
        }
        boolean byLeaf = !arguments.has(BY.name());
        return offer -> {
            double[] seats = byLeaf ? offer.drawsByLeaf() : offer.drawsBy(offer.values(BY.name()));
            long[] times = offer.times();
            double share = offer.share();
            var chances = new double[times.length];
            double turned = 0;
            ZoneRules zone = offer.zone().getRules();
            boolean followsClock = DAY % length == 0 || length % DAY == 0;
            for (int row = 0; row < times.length; row++) {
                if (row == 0 || times[row] != times[row - 1]) {
                    Instant when = followsClock ? Instant.ofEpochMilli(times[row]) : Instant.EPOCH;
                    long local = times[row] + 1000L * zone.getOffset(when).getTotalSeconds();
                    turned = (double) Math.floorMod(Math.floorDiv(local, length), rotation) / (double) rotation;
                }
                double place = seats[row] + turned;
                chances[row] = (place < 1 ? place : place - 1) < share ? DROP : CHOSEN;
            }
            return chances;
        };
    }
}
