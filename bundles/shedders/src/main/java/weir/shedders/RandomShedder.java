package weir.shedders;

import java.security.Policy;
import weir.api.load.Shedder;
import weir.api.plan.Parameters;
import weir.api.plugin.Description;

/** Keeps each row by a draw of its own, so what is left is a fair sample. */
final class RandomShedder implements Shedder {
    @Override
    public Description describe() {
        return Description.of("random", "Drops rows uniformly.");
    }

    @Override
    public Policy policy(Parameters arguments) {
        return offer -> {
            double share = offer.share();
            var chances = new double[offer.size()];
            for (int row = 0; row < chances.length; row++) {
                chances[row] = offer.draw(row) < share ? DROP : 1 - share;
            }
            return chances;
        };
    }
}
